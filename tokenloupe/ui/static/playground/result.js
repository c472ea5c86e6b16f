// One pane's tokenization, read from what views/packing.py writes. Offsets are UTF-16 units.

export const Flag = { BYTES: 1, UNKNOWN: 2, SPECIAL: 4, CUT: 8, TEMPLATE: 16, ADDED: 32, SECOND: 64, CONTINUED: 128 };
const ARRAYS = { 1: Uint8Array, 2: Uint16Array, 4: Uint32Array };
const padded = (size) => size + (-size & 3);

function runningSums(lengths) {
  const sums = new Uint32Array(lengths.length + 1);
  for (let index = 0; index < lengths.length; index++) sums[index + 1] = sums[index] + lengths[index];
  return sums;
}

/** The first index below `size` for which `holds` is true, given that it stays true from there on. */
export function firstWhere(size, holds) {
  let [low, high] = [0, size];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (holds(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** For each result in a reply, its header and its columns as one object. */
export function unpacked(reply) {
  const results = [];
  for (let position = 0; position < reply.byteLength; ) {
    const headerSize = new DataView(reply).getUint32(position, true);
    const header = new Uint8Array(reply, position + 4, headerSize);
    const { columns, ...fields } = JSON.parse(new TextDecoder().decode(header));
    position += 4 + padded(headerSize);
    for (const [name, width, length] of columns) {
      fields[name] = new ARRAYS[width](reply, position, length);
      position += padded(width * length);
    }
    results.push(fields);
  }
  return results;
}

export class Result {
  constructor(fields, input) {
    Object.assign(this, fields, { input, text: fields.text ?? input.text });
    this.size = this.lengths.length;
    this.cuts = runningSums(this.lengths);
    this.firsts = runningSums(this.counts);
  }

  textOf(segment) {
    return this.text.slice(this.cuts[segment], this.cuts[segment + 1]);
  }

  idsOf(segment) {
    return this.ids.subarray(this.firsts[segment], this.firsts[segment + 1]);
  }

  /** The offset at which what the maximum length keeps meets what it cuts. */
  cutOffset() {
    const isCut = (flags) => flags & Flag.CUT;
    const first = this.flags.findIndex(isCut);
    return this.cuts[this.cuts[first] > 0 ? first : this.flags.findLastIndex(isCut)];
  }

  /** The segment that holds the character at this offset. */
  segmentAt(offset) {
    return firstWhere(this.size - 1, (segment) => this.cuts[segment + 1] > offset);
  }
}
