// Numbers as people read them.

const grouped = new Intl.NumberFormat("en");

export const integer = (value) => grouped.format(value);
export const counted = (count, noun, plural = `${noun}s`) => `${integer(count)} ${count === 1 ? noun : plural}`;

/** A share that is not quite none or all never reads as 0% or 100%. */
export function percent(share) {
  if (share > 0 && share < 0.0001) return "<0.01%";
  if (share < 1 && share > 0.999) return ">99.9%";
  return `${+(share * 100).toFixed(share < 0.1 ? 2 : 1)}%`;
}
