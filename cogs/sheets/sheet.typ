// The character sheet: one narrow column as a picture, or pages to print. printed.py supplies the data.
// It knows no game: each section names one of the styles of parts.typ.
#import "parts.typ": *
#show: sheet

#block(below: 9pt, name)
#par(subtitle)
#tiles(d.abilities.map(a => tile(
  label(if picture { upper(a.name.slice(0, 3)) } else { a.name }),
  if a.value == "" { v(1.6em) } else { [#large(a.detail)~#value(a)] },
)))
#origin
#let (figures, rest) = (true, false).map(wanted => d.sections.filter(section => (section.style == "tiles") == wanted))
#for section in figures { (styles.tiles)(section.lines) }
#if not picture {
  tiles((
    tile(fill: white, label[Hit points now], block(height: 20pt)),
    tile(fill: white, label[Temporary HP]),
    tile(fill: white, label[Death saves], death-saves),
  ))
}
#for section in rest {
  let body = styles.at(section.style)(section.lines)
  // On paper, a short list stands beside its title, to keep the sheet to one page.
  if not picture and section.style == "list" and section.lines.len() < 12 and section.lines.all(row => row.about == "") {
    block(above: 0.8em, grid(columns: (26mm, 1fr), strong(text(0.9em, accent, smallcaps(section.title))), body))
  } else { heading(level: 2, section.title); body }
}
#room-for-notes
