// The page keeps the texts and shows what the server says of them. It grades nothing itself.
import { Sheet, inUnits, make } from "./sheet.js";

const $ = (id) => document.getElementById(id);
const given = JSON.parse($("given").textContent), shades = new Map(given.shades), root = document.documentElement;
const EXAMPLE = `رحلة قطرة ماء

هذه قطرة صغيرة. تعيش القطرة في البحر مع أخواتها. طلعت الشمس، فصعدت القطرة إلى السماء.

يتكاثف البخار المتصاعد في طبقات الجو العليا بفعل انخفاض الحرارة، فتتشكل السحب الركامية التي تسوقها الرياح نحو اليابسة.

نزل المطر على الحقل. شربت الزهرة وفرح الفلاح. ثم عادت القطرة إلى البحر.`;

const books = []; // each has a draft, its sentences and its summary
let book, untitled = 0;
const label = ({ level, kind }) => (kind === "prose" ? level : `${level} (${t(kind)})`);
const sheet = new Sheet($("text"), $("shading"), shades, { label, onEdit: edited, onChoose: showSentence });

function t(english, ...values) {
  const words = (root.lang === "ar" && given.arabic[english]) || english;
  return words.replaceAll("{}", () => values.shift());
}

// Talking to the server

async function post(path, body) {
  if (!(body instanceof Blob)) body = new Blob([JSON.stringify(body, (_, value) => (typeof value === "string" ? value.toWellFormed() : value))]);
  if (body.size > given.mostBytes) throw Error(t("It is over the limit of {} MB. Split it into smaller parts.", given.mostBytes >> 20));
  const response = await fetch(path, { method: "POST", body }).catch(() => {
    throw Error(t("barec does not answer. Start barec serve again."));
  });
  if (!response.ok) throw Error((await response.json().catch(() => ({ error: response.statusText }))).error);
  return response;
}

const options = () => ({ target: $("target").value || null, language: root.lang });
const isolated = (name) => `\u2068${name}\u2069`;

function tell(what, why = "") {
  const option = why.includes(" --") && make("small", {}, " ", t("That option belongs to the command barec grade."));
  return $("messages").appendChild(make("p", {}, what, " ", make("bdi", {}, why), option));
}

/** A heading or a cell stays one while it is edited. Once lines are added or removed, they are known by their text. */
function followKinds(each) {
  const lines = each.draft.text.split("\n").map((line) => line.trim()), known = new Map(Object.entries(each.draft.kinds));
  if (each.kinds?.length !== lines.length) each.kinds = lines.map((line) => known.get(line));
  else each.draft.kinds = Object.fromEntries(lines.map((line, at) => [line, each.kinds[at]]).filter(([line, kind]) => line && kind));
}

/** Grade each book that has changed, the open one first. An answer that has been overtaken is dropped. */
let isGrading = false, pause;
async function regrade() {
  if (isGrading) return;
  isGrading = true;
  for (let next, done = 0; !pause && (next = [book, ...books].find((each) => each.isStale)); ) {
    next.isStale = false;
    next.complaint?.remove();
    if (next.draft.kinds) followKinds(next);
    try {
      const response = await post("api/grade", { ...next.draft, ...options(), places: true });
      const { sentences, documents } = await response.json();
      if (next.isStale) continue;
      Object.assign(next, { sentences: inUnits(next.draft.text, sentences), summary: documents[0] });
    } catch (error) {
      Object.assign(next, { sentences: [], summary: undefined });
      next.complaint = tell(t("Could not grade {}.", isolated(next.draft.name)), error.message);
    }
    if (next === book) sheet.paint(), showSummary();
    if (++done % 10 === 0) showShelf();
  }
  showShelf();
  isGrading = false;
  $("desk").ariaBusy = Boolean(pause);
}

function regradeSoon(changed, milliseconds = 0) {
  for (const each of changed) each.isStale = true;
  $("desk").ariaBusy = true;
  clearTimeout(pause);
  pause = setTimeout(() => ((pause = undefined), regrade()), milliseconds);
}

function edited() {
  book.isUnsaved = true;
  if (!book.draft.text) book.draft = { name: book.draft.name, text: "" }; // what comes next is not from its file
  regradeSoon([book], Math.min(120 + book.draft.text.length / 2000, 500)); // a long text waits for a longer pause
}

// The shelf

function add(draft) {
  const names = new Set(books.map((each) => each.draft.name)), name = draft.name;
  for (let copy = 2; names.has(draft.name); copy++) draft.name = `${name} (${copy})`;
  books.push({ draft, sentences: [] });
  return books.at(-1);
}

function open(chosen = add({ name: t("Text {}", ++untitled), text: "" })) {
  if (book && book !== chosen && !book.draft.text && books.includes(book)) books.splice(books.indexOf(book), 1);
  sheet.open((book = chosen));
  showSummary();
  showShelf();
}

function remove(gone) {
  books.splice(books.indexOf(gone), 1);
  gone.complaint?.remove();
  gone === book ? open(books[0]) : showShelf();
  ($("shelf").hidden ? $("open") : $("shelf").querySelector("button")).focus();
}

async function read(files) {
  let first;
  for (const file of files) {
    const waiting = tell(t("Reading {}…", isolated(file.name)));
    try {
      const { drafts, notes } = await (await post(`api/read?${new URLSearchParams({ name: file.name })}`, file)).json();
      const added = drafts.map(add);
      if (!first) open((first = added[0]));
      regradeSoon(added);
      for (const note of notes) tell("", note);
    } catch (error) {
      const advice = t("Arabic comes out of a PDF scrambled. Use the file that it was made from, or paste its text.");
      tell(t("Could not read {}.", isolated(file.name)), /\.pdf$/i.test(file.name) ? advice : error.message);
    }
    waiting.remove();
  }
}

/** The files under a dropped file or folder, but for the hidden ones. */
async function filesOf(entry) {
  if (/^(\.|~\$|Thumbs\.db$|desktop\.ini$)/.test(entry.name)) return [];
  if (entry.isFile) return [await new Promise((resolve, reject) => entry.file(resolve, reject))];
  const reader = entry.createReader(), entries = [];
  for (let some; (some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length; ) entries.push(...some);
  return (await Promise.all(entries.map(filesOf))).flat();
}

async function dropped({ items }) {
  $("messages").replaceChildren();
  const found = [...items].filter(({ kind }) => kind === "file").map((item) => {
    const entry = item.webkitGetAsEntry();
    if (!entry?.isDirectory) return item.getAsFile();
    return filesOf(entry).catch((error) => (tell(t("Could not read {}.", isolated(entry.name)), error.message), []));
  });
  read((await Promise.all(found)).flat());
}

async function download(format) {
  try {
    const drafts = books.map((each) => each.draft), response = await post("api/write", { drafts, format, ...options() });
    const link = make("a", { href: URL.createObjectURL(await response.blob()), download: `barec.${format}` });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
    for (const each of books) each.isUnsaved = false;
  } catch (error) {
    tell(t("Could not download."), error.message);
  }
}

// Showing

const line = (className, ...children) => make("div", { className }, ...children);
const fill = (element, ...children) => element.replaceChildren(...children.filter(Boolean));
const chip = (shown, level) => make("span", { className: "level", style: `background: ${shades.get(level) ?? "#eee"}` }, shown);
const scoreChip = (summary) => chip(summary?.graded ? summary.score.toFixed(1) : "–", Math.round(summary?.score));
const wordList = (title, words) => words.length && line("", line("quiet", title), line("words", ...words.map((word) => make("bdi", {}, word))));

function verdict({ fits, above_target }) {
  if (typeof fits !== "boolean") return "";
  const words = make("b", { className: fits ? "good" : "bad" }, fits ? `✓ ${t("Fits the target")}` : t("Too hard for the target"));
  const title = t("A text fits if nine in ten of its sentences are within the target.");
  return make("span", { className: "verdict", title }, words, make("small", {}, ` · ${t("{} above the target", above_target)}`));
}

function showShelf() {
  const list = $("shelf").querySelector("ol"), score = (each) => each.summary?.score ?? Number.MAX_VALUE;
  const focused = [...list.querySelectorAll("button")].indexOf(document.activeElement);
  $("shelf").hidden = books.length < 2;
  fill(list, ...books.toSorted((a, b) => score(a) - score(b)).map((each) => {
    const { draft, summary } = each, name = make("b", {}, make("bdi", {}, draft.name));
    const cells = [scoreChip(summary), name, make("span", {}, summary?.ruler), verdict(summary ?? {})];
    return make("li", {},
      make("button", { className: "book", ariaCurrent: each === book, onclick: () => open(each) }, ...cells),
      make("button", { ariaLabel: t("Remove {}", draft.name), onclick: () => remove(each) }, "×"));
  }));
  list.querySelectorAll("button")[focused]?.focus({ preventScroll: true });
  $("html").disabled = $("csv").disabled = !books.some((each) => each.summary);
}

function showSummary() {
  const { summary } = book;
  fill($("name"), summary && scoreChip(summary), make("bdi", {}, book.draft.name));
  $("whole").classList.toggle("idle", !summary);
  $("hard").hidden = !summary?.above_target;
  $("ruler")?.toggleAttribute("hidden", !summary?.graded);
  $("ruler")?.style.setProperty("--score", summary?.score);
  const unread = summary?.reason && line("bad", summary.reason);
  if (!summary?.graded) return fill($("summary"), line("quiet", summary ? t("No sentence could be graded.") : t("Its score will be here.")), unread);
  const counts = [t("{} of {} sentences graded", summary.graded, summary.sentences), `${t("Median")}: ${summary.median}`, `${t("90th percentile")}: ${summary.percentile_90}`];
  fill($("summary"),
    line("headline", scoreChip(summary), summary.ruler ?? t("Score")),
    verdict(summary),
    line("quiet counts", ...counts.map((count) => line("", count))),
    unread,
    wordList(t("Words to teach first"), summary.words_to_teach));
}

function showSentence(grade) {
  const parts = sheet.starts.length;
  $("parts").hidden = parts < 2;
  $("part").textContent = t("Part {} of {}", sheet.part + 1, parts);
  $("previous").disabled = sheet.part === 0;
  $("next").disabled = sheet.part === parts - 1;

  $("sentence").classList.toggle("idle", !grade);
  let said = [line("quiet", t("Click a sentence to see why it has its level."))];
  if (grade?.reason) said = [line("", grade.reason)];
  else if (grade) {
    const notes = [grade.low !== grade.high && t("likely {} to {}", grade.low, grade.high), grade.kind !== "prose" && t(grade.kind)];
    const above = grade.above_target && make("span", { className: "bad" }, t("above the target"));
    said = [
      line("headline", chip(grade.level, grade.level), above, make("small", {}, notes.filter(Boolean).join(" · "))),
      line("quiet", given.guide[grade.level]?.[root.lang]),
      grade.reasons.length && make("ul", {}, ...grade.reasons.map((reason) => make("li", {}, reason))),
      wordList(t("Hard words"), grade.hardest_words),
    ];
  }
  // A screen reader would say it all again at each key.
  if (line("", ...said.filter(Boolean)).textContent !== $("detail").textContent) fill($("detail"), ...said);
}

function showTarget() {
  const entry = given.guide[$("target").value];
  if (!entry) return fill($("meaning"), !$("target").value && make("small", {}, t("Choose a level to see which sentences are too hard.")));
  const example = make("bdi", { className: "arabic", lang: "ar" }, entry.example);
  fill($("meaning"), `${entry[root.lang]}. `, make("b", {}, t("A level is not a school year.")), make("br"),
    make("small", {}, t("Example:"), " "), example, root.lang === "en" && make("small", {}, ` (${entry.translation})`));
}

function speak(language) {
  Object.assign(root, { lang: language, dir: language === "ar" ? "rtl" : "ltr" });
  Object.assign($("language"), language === "ar" ? { lang: "en", textContent: "English" } : { lang: "ar", textContent: "العربية" });
  for (const element of document.querySelectorAll("[data-t]")) element.textContent = t(element.dataset.t);
  for (const name of ["aria-label", "placeholder"]) {
    for (const element of document.querySelectorAll(`[data-t-${name}]`)) element.setAttribute(name, t(element.getAttribute(`data-t-${name}`)));
  }
  for (const option of $("target").options) {
    if (given.guide[option.value]) option.textContent = `${option.value} · ${given.guide[option.value][language]}`;
  }
  showTarget();
}

// Controls

$("language").onclick = () => {
  speak(root.lang === "ar" ? "en" : "ar");
  $("messages").replaceChildren();
  history.replaceState(null, "", `#${root.lang}`);
  regradeSoon(books);
};
$("target").onchange = () => (showTarget(), regradeSoon(books));
$("new").onclick = () => (book.draft.text && open(), $("text").focus());
$("example").onclick = () => {
  open(add({ name: "رحلة قطرة ماء", text: EXAMPLE, origin: "document", kinds: { "رحلة قطرة ماء": "heading" } }));
  regradeSoon([book]);
};
$("open").onclick = () => $("files").click();
$("files").onchange = () => {
  $("messages").replaceChildren();
  read([...$("files").files]);
  $("files").value = ""; // so that the same file can be chosen again
};
$("previous").onclick = () => sheet.turn(sheet.part - 1);
$("next").onclick = () => sheet.turn(sheet.part + 1);
$("close").onclick = () => sheet.choose(null);
$("hard").onclick = () => {
  const hard = book.sentences.filter((each) => each.above_target);
  if (hard.length) sheet.goTo(hard.find((each) => each.start > (sheet.caret ?? sheet.from - 1)) ?? hard[0]);
};
for (const format of ["html", "csv"]) $(format).onclick = () => download(format);
for (const name of ["dragover", "dragleave", "drop"]) {
  addEventListener(name, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", name === "dragover");
    if (name === "drop") dropped(event.dataTransfer);
  });
}
addEventListener("beforeunload", (event) => books.some((each) => each.isUnsaved && each.draft.text) && event.preventDefault());

speak(location.hash === "#en" ? "en" : "ar");
open();
