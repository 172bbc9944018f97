/** One line of a picker: what it chooses, and the address that each choice leads to. */
interface Choices {
  name: string;
  options: { value: string; href: string; isCurrent: boolean }[];
}

/** A bar of links that chooses a setting. A line with nothing to choose from is left out. */
export function Picker({ label, lines }: { label: string; lines: Choices[] }) {
  const open = lines.filter(({ options }) => options.length > 1);
  if (open.length === 0) return null;
  return (
    <nav class="picker" aria-label={label}>
      {open.map(({ name, options }) => (
        <div key={name} class="choices">
          <span>{name}</span>
          {options.map(({ value, href, isCurrent }) => (
            <a key={value} href={href} aria-current={isCurrent}>
              {value}
            </a>
          ))}
        </div>
      ))}
    </nav>
  );
}
