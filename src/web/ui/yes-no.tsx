import { Check, X } from 'lucide-react';
import { capitalised } from '../words';
import { KeyButton } from './key-button';

interface Props<Word> {
  /** Each word's first letter is its key. */
  words: readonly [yes: Word, no: Word];
  disabled(word: Word): boolean;
  onAnswer(word: Word): void;
}

export function YesNo<Word extends string>({ words: [yes, no], disabled, onAnswer }: Props<Word>) {
  const button = (word: Word) => ({
    shortcut: word.charAt(0),
    disabled: disabled(word),
    onClick: () => onAnswer(word),
  });
  return (
    <>
      <KeyButton className="yes" chord="Ctrl+Enter" {...button(yes)}>
        <Check /> {capitalised(yes)}
      </KeyButton>
      <KeyButton className="no" chord="Ctrl+Shift+Enter" {...button(no)}>
        <X /> {capitalised(no)}
      </KeyButton>
    </>
  );
}
