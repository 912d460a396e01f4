// What every layout of a sheet shares: its data, its page, and the styles that a section can name.
#let d = json(bytes(sys.inputs.data))
#let picture = d.picture

#let accent = rgb("#8c2f39")
#let ink = rgb("#221d1a")
#let quiet = rgb("#6b615a")
#let hairline = 0.5pt + rgb("#cfc5b8")
#let tint = if picture { rgb("#f1e9db") } else { rgb("#f7f3ec") }

#let sheet(body) = {
  set document(title: d.name)
  set text(font: "Libertinus Serif", size: if picture { 12.5pt } else { 9.5pt }, fill: ink, hyphenate: false, ligatures: false)
  set par(leading: 0.45em, spacing: 0.55em)
  // As wide as A4 and as tall as US Letter, so that it prints whole on both.
  set page(
    width: 210mm, height: 11in, margin: (x: 14mm, top: 12mm, bottom: 16mm),
    footer: context text(8pt, quiet, grid(
      columns: (1fr, auto), column-gutter: 1em, d.name, [Sheetsmith · #counter(page).display("1 of 1", both: true)],
    )),
  ) if not picture
  set page(width: 380pt, height: auto, margin: 14pt, fill: rgb("#fdfaf3")) if picture
  // A very long word may break every few letters, so that it stays on the page.
  show regex("[\p{Latin}\p{Greek}\p{Cyrillic}!-~]{24,}"): word => word.text.clusters().chunks(8).map(part => box(part.join())).join()
  show heading: it => block(above: 0.9em, below: 0.4em, sticky: true, width: 100%, inset: (bottom: 3pt),
    stroke: (bottom: 0.9pt + accent), text(size: 0.9em, fill: accent, tracking: 0.04em, smallcaps(it.body)))
  body
}

#let signed(value) = value.replace("-", "−")
#let label(body) = text(0.8em, quiet, body)
#let large(value) = text(1.7em, weight: "bold", value)
#let tile(fill: tint, ..parts) = grid.cell(fill: fill, inset: (x: 3pt, y: 6pt), stroke: hairline, align: center,
  stack(spacing: 5pt, ..parts))
#let tiles(cells) = block(breakable: false, above: 6pt, below: 6pt,
  grid(columns: (1fr,) * calc.min(cells.len(), 6), gutter: 5pt, ..cells))
#let ruled(body) = block(width: 100%, spacing: 0pt, breakable: false, inset: (y: 0.35em), stroke: (bottom: hairline), body)
#let boxes = range(3).map(_ => box(square(size: 7.5pt, stroke: 0.6pt + ink, radius: 1pt))).join(h(2.5pt))
#let value(row) = strong(text(accent, signed(row.value)))
#let one-line(row) = ruled(grid(columns: (auto, 1fr, auto), column-gutter: 0.6em, align: (left, right + horizon, right),
  strong(row.name), text(0.88em, quiet, row.detail), value(row)))

#let rows(lines) = if picture { lines.map(one-line).join() } else {
  table(columns: (auto, auto, auto, 1fr), stroke: (x, y) => (bottom: hairline), inset: (left: 0pt, right: 9pt, y: 0.35em),
    ..lines.map(row => (strong(row.name), value(row), text(0.92em, row.detail), text(0.88em, quiet, row.about))).flatten())
}
#let styles = (
  rows: rows,
  tiles: lines => tiles(lines.map(row => tile(label(row.name), large(signed(row.value)),
    ..(row.detail, row.about).filter(each => each != "").map(each => text(0.72em, quiet, signed(each)))))),
  columns: lines => {
    let is-short = lines.all(row => (row.name + row.detail + row.value).len() < if picture { 28 } else { 40 })
    let count = if not is-short { 1 } else if picture { 2 } else { 3 }
    let parts = lines.chunks(calc.ceil(lines.len() / count))
    grid(columns: (1fr,) * count, column-gutter: 14pt, ..parts.map(part => part.map(one-line).join()))
  },
  list: lines => if lines.any(row => row.about != "") { rows(lines) } else {
    lines.map(row => if row.name.len() < 32 { box(row.name) } else { row.name }).join(text(quiet)[ · ])
  },
  warnings: lines => block(width: 100%, inset: 7pt, fill: rgb("#fbeaea"), list(..lines.map(row => row.name))),
  prose: lines => lines.map(row => row.name).join(linebreak()),
)

#let name = text(if d.name.len() > (if picture { 22 } else { 34 }) { 1.6em } else { 2.4em }, weight: "bold", accent, d.name)
#let subtitle = text(1.05em, quiet, style: "italic", d.subtitle)
#let origin = par(label(d.origin.map(signed).map(box).join[ · ]))
#let death-saves = grid(columns: 2, gutter: 4pt, align: left + horizon, label[made], boxes, label[failed], boxes)
// Room for notes fills the last page, and never starts one.
#let room-for-notes = if not picture and not d.sections.any(section => section.title == "Notes") {
  block(height: 1fr, width: 100%, spacing: 0pt, layout(room => {
    let count = calc.floor((room.height - 36pt) / 15pt)
    if count > 0 { v(12pt); heading(level: 2, "Notes"); range(count).map(_ => ruled(hide[x])).join() }
  }))
}
