export const TEMPLATE_NAMES = ['assistant', 'extractor', 'http'] as const;

export type TemplateName = (typeof TEMPLATE_NAMES)[number];
