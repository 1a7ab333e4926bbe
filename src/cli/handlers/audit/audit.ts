import { explain, exportAudit, makeAuditKeys, verifyAudit } from '../../../app/audit';
import type { Handler } from '../../action';
import { STATUS } from '../../status';
import { auditLine, exportText, verificationText } from './audit-text';
import { explanationText } from './explain-text';

export const exportCommand: Handler<{ out: string; sign?: string }, [string]> = async (call) => {
  const { workspace, args, flags, answer } = call;
  const exported = await exportAudit(workspace, args[0], { out: flags.out, signingKey: flags.sign });
  const { dataset } = (await workspace.run(exported.run)).run.plan;
  await answer(exported, (screen) => exportText({ ...exported, dataset }, screen));
};

export const verifyCommand: Handler<{ key?: string; seal?: string }, [string]> = async ({ args, flags, answer }) => {
  const verification = await verifyAudit(args[0], { publicKey: flags.key, seal: flags.seal });
  await answer(verification, (screen) => verificationText(verification, screen));
  return verification.ok ? STATUS.ok : STATUS.failed;
};

export const explainCommand: Handler<object, [string, string?]> = async ({ workspace, args: [run, id], answer }) => {
  const explanation = await explain(workspace, run, id);
  const { dataset } = (await workspace.run(explanation.run)).run.plan;
  await answer(explanation, (screen) => explanationText({ ...explanation, dataset }, id !== undefined, screen));
};

export const keygenCommand: Handler<{ out: string }> = async ({ workspace, flags, answer }) => {
  const pair = makeAuditKeys(workspace, flags.out);
  await answer(pair, (screen) => [
    'Made a pair of keys. Keep the private one out of version control, and give auditors the public one.',
    auditLine('private', pair.private_key, screen),
    auditLine('public', pair.public_key, screen),
    auditLine('key id', pair.key_id, screen),
  ]);
};
