/** A path that a run may not write, even inside its own directory. */
export interface Protection {
  path: string;
  /**
   * Bubblewrap can only guard what exists, so this is put there meanwhile: an empty folder (null), which git never
   * lists, or a file with this text. Without one, a command can create the path.
   */
  placeholder?: string | null;
  /** It allows no placeholder, so the user is told of whatever appears there during a command. */
  staysAbsent?: boolean;
}

export const folder = (path: string): Protection => ({ path, placeholder: null });

export const file = (path: string, placeholder?: string): Protection => ({ path, placeholder });

export const watchedFile = (path: string): Protection => ({ path, staysAbsent: true });
