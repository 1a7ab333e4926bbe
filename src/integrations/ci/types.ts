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
