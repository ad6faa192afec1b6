/** What draws nothing, passes for a space, or reorders its neighbours. An emoji's own variation selector is none. */
const UNSEEN =
  /((?!(?<=\p{Extended_Pictographic})\uFE0F|[\t \u3000])[\p{Cc}\p{Cf}\p{Z}\p{Default_Ignorable_Code_Point}])/u;

const codeOf = (character: string) => character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0');

/** A line of code or a path, in which nothing can hide. */
export function Spelled({ text }: { text: string }) {
  if (!UNSEEN.test(text)) return text;
  return text.split(UNSEEN).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <span key={index} title="An invisible character" className="rounded-xs bg-bad px-0.5 text-[10px] text-page">
        U+{codeOf(part)}
      </span>
    ),
  );
}
