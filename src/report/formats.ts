import type { Format } from './model';

export type FormatName = 'text' | 'json' | 'markdown' | 'html' | 'junit' | 'csv';

export const FORMATS: Record<FormatName, () => Promise<Format>> = {
  text: async () => (await import('./text')).textReport,
  json: async () => (await import('./json')).jsonReport,
  markdown: async () => (await import('./markdown')).markdownReport,
  html: async () => (await import('./html/page')).htmlReport,
  junit: async () => (await import('./junit')).junitReport,
  csv: async () => (await import('./csv')).csvReport,
};

/** How each format is saved: its media type, and the endings that stand for it, the usual one first. */
export const FORMAT_FILES: Record<FormatName, { type: string; endings: string[] }> = {
  text: { type: 'text/plain', endings: ['txt'] },
  json: { type: 'application/json', endings: ['json'] },
  markdown: { type: 'text/markdown', endings: ['md'] },
  html: { type: 'text/html', endings: ['html', 'htm'] },
  junit: { type: 'application/xml', endings: ['xml'] },
  csv: { type: 'text/csv', endings: ['csv'] },
};

export function formatOfEnding(ending: string): FormatName | undefined {
  return (Object.keys(FORMATS) as FormatName[]).find((name) => FORMAT_FILES[name].endings.includes(ending));
}
