// A 5e sheet: one narrow column as a picture; on paper, scores down the left and spells on a page of their own.
// rules/games/fifth_edition/printed.py gives each section its place. One with no place is set in its own style.
#import "parts.typ": *
#show: sheet
#set text(size: 9pt) if not picture

#let placed(place) = d.sections.filter(section => section.place == place)
#let unplaced(keep) = placed("").filter(keep)
#let titled(section, body) = { heading(level: 2, section.title); body }
#let plain(sections) = sections.map(section => titled(section, (styles.at(section.style))(section.lines))).join()
#let note(body) = text(0.88em, quiet, body)

// Drawn, so that they need no font.
#let dot(mark) = box(width: 0.62em, height: 0.62em, align(center + horizon, if mark == "◆" {
  rotate(45deg, square(size: 0.56em, fill: accent))
} else {
  circle(radius: 0.27em, stroke: 0.6pt + if mark == "" { quiet } else { ink }, fill: if mark != "" { ink })
}))
#let use-box(spent) = box(baseline: 0.08em, square(size: 0.8em, inset: 0pt, stroke: 0.6pt + ink, radius: 1pt, fill: white,
  if spent { place(line(end: (100%, 100%), stroke: 0.7pt)); place(line(start: (100%, 0%), end: (0%, 100%), stroke: 0.7pt)) }))
// Past ten, a count is written and not ticked.
#let use-boxes((remaining, most)) = if most <= 10 {
  range(most).map(index => use-box(index < most - remaining)).join(h(2pt))
} else {
  [#if picture or remaining < most [#remaining] else { box(width: 2em, stroke: (bottom: 0.6pt + ink)) } / #most]
}

// Figures

#let figures = unplaced(section => section.style == "tiles").map(section => section.lines).flatten()
#let figure-tile(row) = tile(
  label((Init: "Initiative", Prof: "Proficiency").at(row.name, default: row.name)),
  box(height: 1.15em, align(bottom, text(if row.value.len() > 12 { 0.9em } else if row.value.len() > 7 { 1.35em } else { 1.7em },
    strong(signed(row.value))))),
  ..if row.detail != "" { (text(0.72em, quiet, row.detail),) },
)
#let figure-row(rows) = block(breakable: false, spacing: 4pt,
  grid(columns: (1fr,) * rows.len(), gutter: 4pt, ..rows.map(figure-tile)))
#let figure-tiles = block(above: 8pt, below: 4pt, figures.chunks(if picture { 4 } else { 7 }).map(figure-row).join())
#let blank(title, body) = tile(fill: white, label(title), block(height: 18pt, align(horizon, body)))
#let blanks = block(above: 4pt, below: 7pt, grid(columns: (2fr, 1fr, 1fr, 1fr, 1fr), gutter: 4pt,
  blank[Hit points now][], blank[Temporary HP][], blank[Hit Dice spent][],
  blank("Death saves", death-saves), blank("Heroic Inspiration", use-box(false))))

// Scores, each with its save and its skills

#let score(ability) = {
  let rolls = placed("scores").filter(section => section.title == ability.name).map(section => section.lines).flatten()
  block(width: 100%, spacing: 4pt, breakable: false, stroke: hairline, {
    block(width: 100%, spacing: 0pt, fill: tint, inset: 5pt, align(center, stack(spacing: 5pt,
      text(0.9em, accent, tracking: 0.04em, strong(smallcaps(ability.name))),
      if ability.value == "" { v(1.6em) } else [#large(signed(ability.value))#h(0.5em)#text(1.1em, quiet, ability.detail)])))
    set text(size: if picture { 0.82em } else { 0.95em })
    block(spacing: 0pt, inset: (x: 4pt, y: 5pt), grid(columns: (auto, 1fr, auto), column-gutter: 3pt, row-gutter: 0.55em,
      align: (horizon, left, right), ..rolls.map(row => {
        let weighted = if row.mark == "" { text } else { strong }
        (dot(row.mark), [#weighted(row.name) #label(row.detail)], weighted(signed(row.value)))
      }).flatten()))
  })
}
#let scores = {
  let key = par(label[#dot("●") proficient #h(0.8em) #dot("◆") expertise])
  if picture { grid(columns: (1fr,) * 3, gutter: 4pt, ..d.abilities.map(score)); key; origin } else {
    let (body, mind) = d.abilities.chunks(3).map(column => column.map(score).join())
    grid(columns: (1fr, 1fr), column-gutter: 4pt, { body; v(4pt); key; d.origin.map(line => par(label(signed(line)))).join() }, mind)
  }
}

// Attacks, features and training

#let attacks = placed("attacks").map(section => titled(section, table(
  columns: (auto, auto, 1fr), stroke: (x, y) => (bottom: hairline), inset: (left: 0pt, right: 9pt, y: 0.38em),
  ..section.lines.map(row => (strong(row.name), value(row), signed(row.detail))).flatten()))).join()
#let feature(row) = ruled({
  if row.uses == none { strong(row.name); h(0.6em); text(0.95em, row.about) } else {
    grid(columns: (1fr, auto), column-gutter: 0.6em, strong(row.name), [#note(row.detail) #use-boxes(row.uses)])
    if row.about != "" { block(above: 0.45em, text(0.95em, row.about)) }
  }
})
// A picture gives a row only to what has uses.
#let features(place) = placed(place).map(section => titled(section, {
  let has-row(row) = not picture or row.uses != none
  section.lines.filter(has-row).map(feature).join()
  let others = section.lines.filter(row => not has-row(row))
  if others != () { block(above: 0.55em, (styles.list)(others)) }
})).join()
#let training = placed("training").map(section => titled(section, grid(columns: (auto, 1fr), gutter: 0.6em,
  ..section.lines.map(row => (strong(row.name), row.detail)).flatten()))).join()

// Spells

#let casting = placed("casting").map(section => titled(section, section.lines.map(row =>
  ruled[#strong(row.name) #h(1fr) save #value(row) · #signed(row.detail)]).join())).join()
#let slots = placed("slots").map(section => block(above: 6pt, breakable: false, grid(
  columns: (1fr,) * if picture { calc.clamp(section.lines.len(), 3, 5) } else { calc.max(section.lines.len(), 5) }, gutter: 4pt,
  ..section.lines.map(row => tile(label(row.name + if section.lines.len() < 4 { " slots" }), use-boxes(row.uses)))))).join()
#let spells = if picture {
  block(above: 8pt, grid(columns: (auto, 1fr), gutter: 0.7em,
    ..placed("spells").map(section => (strong(section.title), (styles.list)(section.lines))).flatten()))
} else {
  placed("spells").map(section => titled(section, section.lines.map(row => ruled(grid(
    columns: (37mm, 36mm, 1fr), column-gutter: 6pt, [#strong(row.name) #text(0.85em, accent, strong(row.value))],
    note(row.detail), text(0.95em, row.about)))).join())).join()
  block(above: 8pt, label[C needs concentration. R can be cast as a ritual. Dice are for the lowest slot, or for a cantrip at level 1.])
}

// The page

#let is-gear(section) = section.title == "Equipment" or section.title.starts-with("Purse")
#let warnings = plain(unplaced(section => section.style == "warnings"))
#let gear = plain(unplaced(is-gear))
#let others = plain(unplaced(section => section.style not in ("tiles", "warnings", "prose") and not is-gear(section)))
#let prose = plain(unplaced(section => section.style == "prose"))

#block(below: 9pt, name)
#par(subtitle)
#if figures != () { figure-tiles }
#if picture {
  warnings; scores; attacks; casting; slots; spells; features("free"); features("features"); others; training; gear; prose
} else {
  blanks
  warnings
  grid(columns: (66mm, 1fr), column-gutter: 14pt, { scores; training; gear }, { attacks; features("features"); others })
  prose
  room-for-notes
  if placed("casting") != () { pagebreak(weak: true); casting; slots; features("free"); spells; plain(placed("spellbook")) }
}
