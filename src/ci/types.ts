export type ForgeName = 'github' | 'gitlab';

export interface Job {
  forge: ForgeName;
  api: string;
  /** `owner/name` on GitHub, and the project's id on GitLab. */
  repository: string;
  /** Of a pull request, its head. */
  commit: string;
  /** The commit that the job was started for: of a pull request, often a trial merge. */
  job_commit: string;
  pull_request: number | null;
  /** The commit of the branch that a pull request is to be merged into. A plan of format 1 does not have it. */
  base_commit: string | null;
  job_url: string;
  /** GitLab shows a status as a job of a pipeline. */
  pipeline?: number;
}

/** Where a CI job's run came from, and reports back to. It is part of the plan, and holds no token. */
export interface CiOrigin extends Job {
  /** The tier was left to `--tier auto`. */
  auto_tier: boolean;
  /** How people's answers reach the run: through a team's store, through comments that a later job reads, or not. */
  answers: 'team' | 'comments' | null;
  publish: ('status' | 'comment')[];
}

export interface CommitStatus {
  name: string;
  state: 'pending' | 'success' | 'failure' | 'error';
  description: string;
  url: string | null;
}

export interface Comment {
  id: number;
  body: string;
  /** When it was first written. */
  at: string;
  updated_at: string;
  author: { id: number; name: string; bot: boolean };
}

/** The calls that Docket makes for one commit and its pull request. Each throws `DeliveryError`. */
export interface Forge {
  setStatus(status: CommitStatus): Promise<void>;
  headCommit(): Promise<string>;
  /** Of the pull request, or without one of the commit. Oldest first. */
  comments(): AsyncIterable<Comment>;
  /** Gives a test of whether a comment was written with this token. */
  authorship(): Promise<(comment: Comment) => boolean>;
  /** A new one, or in place of the one with this id. */
  writeComment(body: string, id?: number): Promise<void>;
  /** The ids of who opened the pull request, or without one those that the commit belongs to. */
  authors(): Promise<number[]>;
  mayPush(author: Comment['author']): Promise<boolean>;
}
