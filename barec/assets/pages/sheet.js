// The text area and the shading under it. A long text is shown a part at a time, so a book types as fast as a page.

const PART = 6000; // characters
const WORD = /([\p{L}\p{M}\p{Cf}]+)/u;

/** An element. Strings among its children stay text. */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter((child) => child || child === 0));
  return element;
}

/** The server counts code points, and JavaScript counts an emoji as two. */
export function inUnits(text, sentences) {
  if (!/[\ud800-\udbff]/.test(text)) return sentences;
  const units = [0];
  for (const character of text) units.push(units.at(-1) + character.length);
  return sentences.map((each) => ({ ...each, start: units[each.start], end: units[each.end] }));
}

/** How many items two sequences share at their start, and then at their end. */
function sharedEnds(before, after) {
  const most = Math.min(before.length, after.length);
  let head = 0, tail = 0;
  while (head < most && before[head] === after[head]) head++;
  while (tail < most - head && before[before.length - 1 - tail] === after[after.length - 1 - tail]) tail++;
  return [head, tail];
}

function shaded(piece) {
  if (typeof piece === "string") return piece;
  const { written, className, shade, hard, label } = piece, words = hard.length ? written.split(WORD) : [written];
  const span = make("span", { className }, ...words.map((word) => (hard.includes(word) ? make("mark", {}, word) : word)));
  span.dataset.level = label;
  if (shade) span.style.setProperty("--shade", shade);
  span.normalize();
  return span;
}

/** Keep the shading in place through an edit at this offset, until the new grades come. */
function moved(sentences, offset, before, after) {
  const [same, tail] = sharedEnds(before, after), growth = after.length - before.length;
  const head = offset + same, stop = offset + before.length - tail;
  return sentences.filter((each) => {
    if (each.end <= head) return true;
    if (each.start >= stop) each.start += growth;
    else if (each.start > head || each.end < stop) return false;
    each.end += growth;
    return true;
  });
}

/** Where each part starts: after a line if one ends near, or else after a sentence or a word. */
function partStarts(text) {
  const starts = [0];
  for (let from = 0; text.length - from > 1.5 * PART; starts.push(from)) {
    const near = text.slice((from += PART), from + PART / 3), gap = /\n+/.exec(near) ?? /[.!?؟] /.exec(near) ?? /\s/.exec(near);
    if (gap) from += gap.index + gap[0].length;
  }
  return starts;
}

export class Sheet {
  /** `label` gives what stands over a sentence. `onEdit` hears of each change to the text, and `onChoose` of the sentence at the caret. */
  constructor(area, shading, shades, { label, onEdit, onChoose }) {
    Object.assign(this, { area, shading, shades, label, onEdit, onChoose });
    area.addEventListener("input", () => this.edit(area.value, area.selectionEnd));
    area.addEventListener("paste", (event) => {
      const pasted = event.clipboardData.getData("text/plain").replace(/\r\n?/g, "\n");
      if (pasted.length < 3 * PART) return;
      event.preventDefault(); // or the browser would lay out the whole book first
      this.edit(area.value.slice(0, area.selectionStart) + pasted + area.value.slice(area.selectionEnd), area.selectionStart);
    });
    for (const name of ["click", "keyup"]) {
      area.addEventListener(name, (event) => this.choose(event.key === "Escape" ? null : this.from + area.selectionStart));
    }
  }

  get from() { return this.starts[this.part]; }
  get to() { return this.starts[this.part + 1] ?? this.book.draft.text.length; }

  get chosen() {
    if (this.caret === null) return undefined;
    return this.book.sentences.findLast((each) => each.start <= this.caret && this.caret <= each.end + 1);
  }

  open(book, place = 0) {
    Object.assign(this, { book, starts: partStarts(book.draft.text) });
    this.turn(this.partAt(place));
  }

  partAt(place) { return this.starts.findLastIndex((start) => start <= place); }

  turn(part) {
    Object.assign(this, { part, caret: null });
    this.area.value = this.book.draft.text.slice(this.from, this.to);
    this.paint();
  }

  edit(shown, caret) {
    const { book, from, to } = this, before = book.draft.text;
    book.draft.text = before.slice(0, from) + shown + before.slice(to);
    book.sentences = moved(book.sentences, from, before.slice(from, to), shown);
    this.starts = this.starts.map((start, part) => (part > this.part ? start + shown.length - (to - from) : start));
    if (shown.length >= 3 * PART) {
      this.open(book, from + caret);
      this.area.selectionStart = this.area.selectionEnd = from + caret - this.from;
    } else this.paint();
    this.onEdit();
  }

  choose(caret) {
    this.caret = caret;
    this.paint();
  }

  /** Put the caret in a sentence, and bring that into view. */
  goTo(sentence) {
    const part = this.partAt(sentence.start);
    if (part !== this.part) this.turn(part);
    this.area.selectionStart = this.area.selectionEnd = sentence.start - this.from;
    this.choose(sentence.start);
    this.shading.querySelector(".chosen").scrollIntoView({ block: "nearest" });
  }

  /** The lines of this part. Each is a list of plain strings and of sentences' pieces. */
  lines(chosen) {
    const { from, to } = this, { draft: { text }, sentences } = this.book, lines = [[]];
    const write = (start, end, dress = (written) => written) => text.slice(start, end).split("\n").forEach((written, at) => {
      if (at) lines.push([]);
      if (written) lines.at(-1).push(dress(written, at === 0));
    });
    let done = from;
    for (const each of sentences.filter(({ start, end }) => end > from && start < to)) {
      const start = Math.max(each.start, from), shade = this.shades.get(each.level), hard = each.hardest_words ?? [];
      const className = `${{ true: "above", false: "within" }[each.above_target] ?? ""} ${each === chosen ? "chosen" : ""}`;
      write(done, start);
      write(start, (done = Math.min(each.end, to)), (written, isFirst) => (
        { written, className, shade, hard, label: isFirst && shade ? this.label(each) : "" }));
    }
    write(done, to);
    return lines;
  }

  /** Draw only the lines that have changed, since laying out Arabic is what takes the time. */
  paint() {
    const { chosen, shading, drawn = [] } = this, lines = this.lines(chosen);
    this.drawn = lines.map((pieces) => JSON.stringify(pieces));
    const [head, tail] = sharedEnds(drawn, this.drawn), old = [...shading.children];
    const fresh = lines.slice(head, lines.length - tail).map((pieces) => make("div", {}, ...pieces.map(shaded), "\n"));
    for (const line of old.slice(head, old.length - tail)) line.remove();
    tail ? old.at(-tail).before(...fresh) : shading.append(...fresh);
    this.onChoose(chosen);
  }
}
