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
