const SOURCE = /\b(?:from|require\(|await import\() ?("[^"]*"|[\w.]+)/;
const NAME = /"[^"]*"|(?:\*|[\w$]+)(?: ?as \w+)?/g;
const KEYWORD = /^(import|type|use|const|let|var)$/;

/** Importing a test runs it, and importing a fixture applies it, whether or not its name is used. */
const HAS_EFFECT = /\.(test|spec)\b|test_|_test\b|Test|fixture|setup/;

/** Each imported name counts alone, so that an import may gain names but not redirect one. */
export function importsIn(text: string): { said: string; binding?: string }[] {
  const source = SOURCE.exec(text)?.[1]?.slice(-200) ?? '';
  const names = (text.replace(SOURCE, ' ').match(NAME) ?? []).filter((name) => !KEYWORD.test(name));
  const hasEffect = HAS_EFFECT.test(text);
  return (names.length > 0 ? names : ['']).map((name) => ({
    said: `import ${name} from ${source}`,
    binding: hasEffect ? undefined : /(?:^| )([\w$]+)$/.exec(name)?.[1],
  }));
}
