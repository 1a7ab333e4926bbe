/** Text that one of Docket's templates gives as it is. */
export const liquidText = (text: string) => (/\{[{%]|\{$/.test(text) ? `{% raw %}${text}{% endraw %}` : text);
