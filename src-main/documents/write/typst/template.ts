/**
 * A Typst program that sets a layout. The layout arrives as JSON, so no text of a document is ever run as code. Only
 * equations are evaluated, and each character in them is written as an escape.
 */
export const TEMPLATE = `
#let (title, author, lang, sections, styles, margins, logo, notes, theme, fonts, hang, line-height) = json(bytes(sys.inputs.document))
#let get(it, key, default: none) = it.at(key, default: default)
#let has(it, key) = get(it, key) not in (none, false)
#let sides = (start: start, center: center, end: end)

#set document(title: if title != "" { title }, author: author)
// Lines are as high as Word's, so that both formats break their pages alike.
#set text(font: fonts.at(theme.font), size: styles.Normal.size * 1pt, fill: rgb(theme.ink), lang: lang, top-edge: 0.92em, bottom-edge: (0.92 - line-height) * 1em, overhang: false)
#set par(spacing: 0pt, leading: 0pt)
#set super(typographic: false, size: 0.68em)
#set sub(typographic: false, size: 0.68em)
#set footnote.entry(indent: 0pt, gap: 2pt, separator: line(length: 30%, stroke: 0.5pt + rgb(theme.rule)))
#show footnote.entry: set text(size: styles.at("footnote text").size * 1pt, fill: rgb(theme.muted))
// A heading is drawn as any other text. Typst's own is only there for the bookmarks and the contents list.
#show heading: none
#show math.equation: set text(font: ("New Computer Modern Math", ..fonts.at(theme.font)), top-edge: "bounds", bottom-edge: "bounds")
#show math.equation.where(block: true): set par(leading: 0.7em)

// A long address may break anywhere, or it would run off the page.
#let long-word = regex("[!-~]{28,}")
#let equation(source, block: false) = math.equation(block: block, eval(source, mode: "math").body)

// Notes where a field goes, which is added to the finished file.
#let field(kind, name) = place(top + left, layout(size => {
  let (page, x, y) = here().position()
  [#metadata((kind: kind, name: name, page: page, x: x.pt(), y: y.pt(), width: size.width.pt(), height: size.height.pt()))<field>]
}))

#let tick-box(ticked, name) = box(width: 0.92em, height: 0.92em, baseline: 0.14em, radius: 1pt, stroke: 0.7pt + rgb(theme.ink), {
  if not ticked { field("tick", name) } else {
    place(curve(stroke: 1.3pt + rgb(theme.heading), curve.move((20%, 52%)), curve.line((42%, 76%)), curve.line((82%, 24%))))
  }
})

#let blank(span, name) = context box(
  width: if has(span, "fills") { 1fr } else { measure(span.text).width },
  height: 1.15em, baseline: 0.2em, stroke: (bottom: 0.5pt + rgb(theme.muted)), field("text", name),
)

#let inline(spans) = for (at, span) in spans.enumerate() {
  if has(span, "note") {
    let name = label("note-" + str(span.note))
    if has(span, "again") { footnote(name) } else [#footnote(h(3pt) + inline(notes.at(span.note - 1)))#name]
  } else if "tick" in span { tick-box(span.tick, get(span, "name", default: get(spans.at(at + 1, default: (:)), "text", default: ""))) + h(0.12em)
  } else if has(span, "blank") { blank(span, if at > 0 { spans.at(at - 1).text } else { "" })
  } else if has(span, "push") { h(1fr)
  } else if has(span, "math") { equation(span.math)
  } else {
    let body = [#span.text]
    if span.text.contains(long-word) { body = { show long-word: it => it.text.clusters().map(box).join(); body } }
    if has(span, "code") { body = text(font: fonts.at("Courier New"), size: 0.88em, body) }
    if "bold" in span { body = text(weight: if span.bold { "bold" } else { "regular" }, body) }
    if has(span, "italic") { body = emph(body) }
    if has(span, "strike") { body = strike(body) }
    if has(span, "underline") { body = underline(body) }
    if has(span, "raised") { body = super(body) }
    if has(span, "lowered") { body = sub(body) }
    if has(span, "link") { body = link(span.link, underline(offset: 1.5pt, stroke: 0.4pt, body)) }
    if has(span, "color") { body = text(fill: rgb(span.color), body) }
    body
  }
}

#let styled(style, body) = {
  set text(font: fonts.at(style.font), size: style.size * 1pt, fill: rgb(style.color))
  set text(weight: "bold") if has(style, "bold")
  set text(style: "italic") if has(style, "italic")
  set text(tracking: 1pt) if has(style, "caps")
  set par(leading: (style.line - 1) * line-height * 1em)
  if has(style, "caps") { upper(body) } else { body }
}

#let set-text(it) = {
  let marker = get(it, "marker")
  let body = styled(it, {
    let words = inline(it.spans.slice(if marker == "tick" { 1 } else { 0 }))
    if marker != none {
      let sign = if marker == "tick" { tick-box(it.spans.first().tick, get(it.spans.at(1, default: (:)), "text", default: "")) } else {
        text(fill: rgb(theme.heading), weight: if marker.list.start == none { "regular" } else { "bold" }, marker.label)
      }
      words = h(-hang * 1pt) + sign + context { h(calc.max(hang * 1pt - measure(sign).width, 3pt)) } + words
    }
    par([#words])
  })
  if has(it, "level") { heading(level: it.level, outlined: it.listed, it.plain) }
  if has(it, "rule") { block(width: 100%, inset: (bottom: it.rule.space * 1pt), stroke: (bottom: it.rule.width * 1pt + rgb(it.rule.color)), body) } else { body }
}

#let set-contents() = context for entry in query(heading.where(outlined: true)) {
  let style = styles.at("toc " + str(entry.level))
  block(above: style.before * 1pt, below: style.after * 1pt, inset: (left: (entry.level - 1) * 14pt), styled(style, link(entry.location(), {
    entry.body
    box(width: 1fr, inset: (x: 3pt), text(weight: "regular", fill: rgb(theme.muted), repeat(gap: 1.5pt)[.]))
    str(entry.location().page())
  })))
}

#let set-picture(it) = image(it.file, width: it.width * 1pt, height: it.height * 1pt, alt: it.description)

#let flow(elements) = for it in elements {
  if it.kind == "break" { colbreak(weak: true); continue }
  let is-rtl = has(it, "rtl")
  let (near, far) = if is-rtl { ("right", "left") } else { ("left", "right") }
  let set-cell(cell) = grid.cell(
    colspan: get(cell, "span", default: 1),
    fill: if has(cell, "fill") { rgb(cell.fill) },
    inset: ("top", far, "bottom", near).zip(get(cell, "padding", default: (0, 0, 0, 0)).map(side => side * 1pt)).to-dict(),
    stroke: get(cell, "borders", default: (:)).pairs().map(((side, line)) => (get((start: near, end: far), side, default: side), line.width * 1pt + rgb(line.color))).to-dict(),
    align: if has(cell, "middle") { horizon } else { top },
    breakable: has(it, "splits"),
    [#flow(cell.elements)],
  )
  set text(dir: if is-rtl { rtl } else { ltr })
  let body = if it.kind == "text" { set-text(it)
  } else if it.kind == "grid" {
    let rows = it.rows.map(row => row.map(set-cell))
    if has(it, "header") { rows.at(0) = grid.header(..rows.first()) }
    grid(columns: it.widths.map(width => width * 1pt), ..rows.flatten())
  } else if it.kind == "picture" { set-picture(it)
  } else if "svg" in it { image(bytes(it.svg), format: "svg", width: it.width * 1pt, alt: it.description)
  } else if it.kind == "input" { block(width: 100%, height: it.height * 1pt, field("text", it.description))
  } else if it.kind == "math" {
    layout(size => {
      let body = equation(it.math, block: true)
      scale(calc.min(1, size.width / calc.max(1pt, measure(body).width)) * 100%, reflow: true, body)
    })
  } else { set-contents() }
  block(
    width: 100%,
    above: get(it, "before", default: 0) * 1pt,
    below: get(it, "after", default: 0) * 1pt,
    inset: ((near): get(it, "indent", default: 0) * 1pt),
    sticky: has(it, "keep"),
    breakable: not has(it, "whole"),
    align(sides.at(get(it, "align", default: if it.kind == "math" { "center" } else { "start" })), body),
  )
}

#let margin-of(page) = if page == 1 { margins.first } else { margins.later }
#set page(
  header-ascent: 16pt,
  header: context styled(styles.header, grid(columns: (1fr, auto), align: horizon, margin-of(here().page()).header, if logo != none { set-picture(logo) })),
  footer-descent: 18pt,
  footer: context {
    let (page, pages) = (here().page(), counter(page).final().first())
    let number = if pages > 1 and margin-of(page).numbered [#page / #pages]
    styled(styles.footer, grid(columns: (1fr, auto), column-gutter: 2em, margin-of(page).footer, number))
  },
)

#for section in sections {
  let (width, height, margin) = section.page
  page(width: width * 1pt, height: height * 1pt, margin: margin.pairs().map(((side, size)) => (side, size * 1pt)).to-dict(), [#flow(section.elements)])
}
`
