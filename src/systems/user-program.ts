/** The user's code that a system or a grader runs: a file, or a command line. */
export type UserProgram = { file: string } | { run: string[] };

const SCRIPT = /^\.\/.|^[^-].*\.(py|[cm]?[jt]s|rb|sh|pl|php|r|jl|lua|jar)$/i;
const TAKES_CODE = /^(-[cemp]|--eval)$/;

/** As written. Of a command line: its scripts, and what starts with `./`. */
export function scriptsOf(program: UserProgram): string[] {
  if ('file' in program) return [program.file];
  return program.run.filter((word, at) => SCRIPT.test(word) && !TAKES_CODE.test(program.run[at - 1] ?? ''));
}
