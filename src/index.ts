export type { DecisionChain, Explanation, Exported, Verification } from './client/audit';
export type { Checklist } from './client/cases/check';
export { InterruptedError, NotReleasedError } from './client/errors';
export type { ImportResult } from './client/import';
export type { InitResult } from './client/init';
export type { RunComparison } from './client/measuring/compare';
export type { Progress } from './client/running/drive';
export type { RunSummary } from './client/runs';
export type { ShownCase } from './client/show';
export { NotFoundError } from './client/workspace';
export { InputError, type Problem, ServiceError } from './common/errors';
export type { PrepareFunction } from './fixtures/prepare';
export type { CaseResult, Decision, RuleResult, Waiting } from './gate/types';
export type { CalibrationReport } from './graders/labels/report';
export type { GraderArguments, GraderFunction, GraderResult } from './graders/programs/protocol';
export { type Answered, Docket } from './library/docket';
export type {
  DocketOptions,
  ImportOptions,
  InitOptions,
  LabelOptions,
  QuarantineOptions,
  RegradeOptions,
  ResumeOptions,
  ReviewOptions,
  RunOptions,
  SuiteReviewOptions,
  WaiveOptions,
  WithdrawOptions,
} from './library/options';
export type { FormatName } from './report/formats';
export type { Report } from './report/model';
export type { ServeOptions, Serving } from './server/serve-options';
export type { SystemContext, SystemFunction, SystemResult } from './systems/user-types';
