import { conformance } from './conformance.ts';
import { codex } from './setups/codex.ts';

conformance(codex);
