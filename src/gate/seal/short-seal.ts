/** 128 bits, so that nobody can make another decision whose seal begins the same. */
export const SHORT_SEAL_LENGTH = 32;

/** A seal as it is printed, and the least that `audit verify --seal` takes. */
export const shortSeal = (hash: string) => hash.slice(0, SHORT_SEAL_LENGTH);

/** The seal to tell beside a decision. One that no longer stands is of another decision, and is not told. */
export const currentSeal = ({ seal, stale }: { seal: { hash: string } | null; stale: string | null }) =>
  seal && stale === null ? shortSeal(seal.hash) : null;
