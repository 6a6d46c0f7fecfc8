import { build } from '../setup/packages.ts';

build();
