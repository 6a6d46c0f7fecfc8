/** A working directory of git's: the user's own, or a workspace. */
export interface Checkout {
  root: string;
  /** Holds its HEAD and index. */
  gitDir: string;
  /** Holds the config, hooks and refs that git obeys there. */
  commonDir: string;
}

/** A folder of the user's that the sandbox shows in a workspace, without a copy. Outside the sandbox it is empty. */
export interface Overlay {
  /** Where it is shown. All four paths are absolute. */
  path: string;
  /** The user's folder, which is never written. */
  lower: string;
  /** Takes the run's writes. It is removed when `path` has become a real copy. */
  upper: string;
  work: string;
}

/** An isolated run's directory, with a repository of its own. Users call it a worktree. */
export interface Workspace extends Checkout {
  /** zsw's files for this workspace, both git folders among them. Only `gitDir` is for the run to write. */
  folder: string;
  /** The user's checkout. */
  project: Checkout;
  /** The top of the checkout that its files came from: the project's, or a workflow's workspace. */
  source: string;
  overlays: Overlay[];
  /** What in `gitDir` git obeys outside the sandbox too, and so the run may not change. Absolute paths. */
  protectedInGitDir: string[];
}

export const isWorkspace = (checkout: Checkout): checkout is Workspace => 'project' in checkout;
