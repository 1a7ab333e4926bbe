import { type AccessRole, createToken, listTokens, type NamedToken, revokeTokens } from '../../../app/setup/tokens';
import { oneLine } from '../../../common/printable';
import { columns } from '../../../report/terminal';
import type { Handler } from '../../action';

function table(tokens: NamedToken[]): string[] {
  const rows = tokens.map(({ id, name, role, state, created_at, expires_at }) => {
    return [id, oneLine(name), role, state, created_at.slice(0, 10), expires_at?.slice(0, 10) ?? 'never'];
  });
  return columns([['id', 'name', 'role', 'state', 'made', 'expires'], ...rows]);
}

export const createCommand: Handler<{ role: AccessRole; days?: number }, [string]> = async (call) => {
  const made = await createToken(call.workspace, call.args[0], call.flags.role, call.flags.days);
  await call.answer(made, () => [
    `The token of ${oneLine(made.name)} (${made.role}). It is shown only this once:`,
    '',
    `  ${made.token}`,
    '',
    'They paste it on the sign-in page, or send it as Authorization: Bearer.',
    `To end it: docket tokens revoke ${made.id}`,
  ]);
};

export const listCommand: Handler<object> = async ({ workspace, answer }) => {
  const tokens = await listTokens(workspace);
  const none = ['There are no tokens. Make one with: docket tokens create NAME --role reviewer'];
  await answer({ tokens }, () => (tokens.length > 0 ? table(tokens) : none));
};

export const revokeCommand: Handler<object, [string]> = async ({ workspace, args, answer }) => {
  const revoked = await revokeTokens(workspace, args[0]);
  await answer({ revoked }, () => table(revoked));
};
