import { activeToken, newToken } from '../../app/setup/tokens';
import type { Workspace } from '../../app/workspace';
import { sha256 } from '../../common/hash';
import { deleteSession, findSession, insertSession } from '../../store/access';
import type { Me } from '../api-types';

export const SESSION_SECONDS = 12 * 3600;

/** Who a token or a browser's session stands for. It is asked anew for each request, so a revocation holds at once. */
export class Sessions {
  private readonly ownerHash: string;

  constructor(
    private readonly workspace: Workspace,
    private readonly owner: { name: string; token: string },
    /** The hash of the OpenID Connect settings in force. */
    private readonly provider: string | undefined,
  ) {
    this.ownerHash = sha256(owner.token);
  }

  private async holderOf(hash: string): Promise<Me | undefined> {
    if (hash === this.ownerHash) return { name: this.owner.name, identity: 'token', role: 'admin' };
    const token = await activeToken(this.workspace, hash);
    return token && { name: token.name, identity: 'token', role: token.role };
  }

  byToken(token: string): Promise<Me | undefined> {
    return this.holderOf(sha256(token));
  }

  async bySession(secret: string): Promise<Me | undefined> {
    const { db } = await this.workspace.store();
    const session = await findSession(db, sha256(secret), this.workspace.clock().toISOString());
    if (!session) return undefined;
    if (session.person === null) return this.holderOf(session.source);
    return session.source === this.provider ? JSON.parse(session.person) : undefined;
  }

  /** Gives the secret for the cookie. */
  async open(by: { token: string } | { person: Me; provider: string }): Promise<string> {
    const [secret, now] = [newToken(), this.workspace.clock()];
    const row = {
      hash: sha256(secret),
      expires_at: new Date(now.getTime() + SESSION_SECONDS * 1000).toISOString(),
      ...('token' in by
        ? { source: sha256(by.token), person: null }
        : { source: by.provider, person: JSON.stringify(by.person) }),
    };
    await (await this.workspace.store()).exclusive((tx) => insertSession(tx, row, now.toISOString()));
    return secret;
  }

  async end(secret: string): Promise<void> {
    await (await this.workspace.store()).exclusive((tx) => deleteSession(tx, sha256(secret)));
  }
}
