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

/** Keep the shading in place through an edit, until the new grades come. */
function moved(sentences, before, after) {
  const most = Math.min(before.length, after.length), growth = after.length - before.length;
  let head = 0, tail = 0;
  while (head < most && before[head] === after[head]) head++;
  while (tail < most - head && before[before.length - 1 - tail] === after[after.length - 1 - tail]) tail++;
  const stop = before.length - tail;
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
  /** `onEdit` hears of each change to the text, and `onChoose` of the sentence at the caret. */
  constructor(area, shading, shades, onEdit, onChoose) {
    Object.assign(this, { area, shading, shades, onEdit, onChoose });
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
    book.sentences = moved(book.sentences, before, book.draft.text);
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

  paint() {
    const { from, to, chosen } = this, text = this.book.draft.text, pieces = [];
    let at = from;
    for (const each of this.book.sentences) {
      if (each.end <= from || each.start >= to) continue;
      const start = Math.max(each.start, from), end = Math.min(each.end, to), written = text.slice(start, end);
      const words = each.hardest_words?.length ? written.split(WORD) : [written];
      const span = make("span", {}, ...words.map((word) => (each.hardest_words?.includes(word) ? make("mark", {}, word) : word)));
      span.classList.toggle("above", each.above_target === true);
      span.classList.toggle("within", each.above_target === false);
      span.classList.toggle("chosen", each === chosen);
      if (!each.reason) {
        span.dataset.level = each.level;
        span.style.setProperty("--shade", this.shades.get(each.level));
      }
      pieces.push(text.slice(at, start), span);
      at = end;
    }
    this.shading.replaceChildren(...pieces, `${text.slice(at, to)}\n`);
    this.onChoose(chosen);
  }
}
