/** A path that a run may not write, even inside its own directory. */
export interface Protection {
  path: string;
  /**
   * Bubblewrap can only guard what exists, so this is put there meanwhile: an empty folder (null), which git never
   * lists, or a file with this text. Without one, a command can create the path.
   */
  placeholder?: string | null;
}

export const folder = (path: string): Protection => ({ path, placeholder: null });

export const file = (path: string, placeholder?: string): Protection => ({ path, placeholder });
