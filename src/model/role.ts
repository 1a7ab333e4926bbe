export const ROLES = ['baseline', 'candidate'] as const;

export type Role = (typeof ROLES)[number];

export type PerRole<T> = Record<Role, T>;
