export interface PatchSummary {
  /** outputs/<id>.patch */
  file: string;
  files: number;
  added: number;
  removed: number;
  /** `pending` while any of it is neither applied nor discarded. */
  state: 'pending' | 'applied' | 'discarded';
}

export const patchCalls = {};
