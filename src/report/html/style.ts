export const STYLE = `
:root { --ink: #1b2330; --soft: #586274; --line: #dfe3ea; --wash: #f5f6f9; --blue: #3560c4; --good: #14774a; --bad: #bd2d28; --caution: #8f5b00 }
* { box-sizing: border-box; margin: 0 }
html { font: 15px/1.5 Inter, system-ui, -apple-system, 'Segoe UI', Roboto, 'Helvetica Neue', Arial, sans-serif; color: var(--ink); background: #fff; print-color-adjust: exact; -webkit-print-color-adjust: exact }
body { max-width: 66rem; margin: 0 auto; padding: 3rem 2rem; overflow-wrap: anywhere }
h1 { font-size: 2.1rem; line-height: 1.2; letter-spacing: -.02em; margin: .2rem 0 .4rem }
h2 { font-size: 1.4rem; letter-spacing: -.01em; margin-top: 3.2rem; padding-bottom: .4rem; border-bottom: 2px solid var(--ink) }
h3 { font-size: 1.05rem }
h4, .eyebrow, thead { font-size: .76rem; font-weight: 600; color: var(--soft) }
h4, .eyebrow { text-transform: uppercase; letter-spacing: .06em }
h4 span { text-transform: none; letter-spacing: 0; font-weight: 400 }
b { font-weight: 600 }
a { color: var(--blue) }
ul { padding-left: 1.1rem }
small { display: block; font-size: .8rem; font-weight: 400; color: var(--soft) }
code, pre.data { font: .8rem/1.45 ui-monospace, SFMono-Regular, Menlo, Consolas, 'DejaVu Sans Mono', monospace }
section { margin-top: 1.8rem }
.lead, figcaption, footer { font-size: .88rem; color: var(--soft) }
section > .lead { margin: .1rem 0 .6rem }
b.good { color: var(--good) } b.bad { color: var(--bad) } b.caution { color: var(--caution) }
header dl { display: flex; flex-wrap: wrap; gap: .6rem 2.4rem; margin-top: 1rem }
dt { font-size: .8rem; color: var(--soft) }
header dd { font-weight: 600 }
nav { display: flex; flex-wrap: wrap; gap: .3rem 1.6rem; margin-top: 1rem; padding-top: .7rem; border-top: 1px solid var(--line); font-size: .88rem }

.verdict { display: flex; gap: 1.1rem; padding: 1.4rem 1.5rem; border-radius: 10px; border: 1px solid var(--tone); background: var(--tint) }
.pass { --tone: var(--good); --tint: #f0f9f4 } .blocked { --tone: var(--bad); --tint: #fdf4f3 }
.awaiting_review { --tone: var(--caution); --tint: #fff9ec } .inconclusive { --tone: #5d47a8; --tint: #f6f4fd }
.limited { --tone: #4b5563; --tint: #f5f6f8 }
.verdict svg { flex: none; width: 2.4rem; height: 2.4rem; fill: var(--tone) }
.verdict path { fill: none; stroke: #fff; stroke-width: 2; stroke-linecap: round; stroke-linejoin: round }
.verdict h2 { margin: 0; padding: 0; border: 0; font-size: 1.7rem; line-height: 2.4rem; color: var(--tone) }
.verdict p { font-size: 1.1rem; font-weight: 600; margin-bottom: .5rem }
.verdict li + li, .cautions li { margin-top: .3rem }
.cautions { margin-top: 1rem; padding: .8rem 1.5rem; border-radius: 10px; background: var(--wash); font-size: .92rem }

.glance { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 1rem; margin-top: 1rem }
figure { display: flex; flex-direction: column; padding: 1.1rem 1.4rem; border: 1px solid var(--line); border-radius: 10px }
figure.whole { grid-column: 1 / -1 }
figure h3 { margin-bottom: .7rem }
figcaption { margin-top: auto; padding-top: .6rem }
svg { display: block; overflow: visible }
.rate p, th.plot p { display: flex; justify-content: space-between; gap: 1rem }
.rate p { font-size: .88rem; margin-bottom: .15rem }
.rate p span:last-child { flex: none }
.rate + .rate { margin-top: .5rem }
.legend { display: flex; flex-wrap: wrap; gap: .2rem 1.8rem; margin-top: .6rem; padding: 0; list-style: none }
.legend b { font-size: 1.25rem }
.legend i { display: inline-block; width: .75rem; height: .75rem; margin-right: .45rem; border-radius: 2px; background: var(--mark) }
rect, circle[class] { fill: var(--mark) }
.track { --mark: #eceef3 } .baseline { --mark: #aab3c2 } .candidate { --mark: #5b84de } .flat { --mark: var(--soft) }
.good { --mark: #1f9160 } .bad { --mark: #d23b35 } .steady { --mark: #bfdccc } .stuck { --mark: #ecc5c2 } .open { --mark: #c9ced8 }
.faint { opacity: .28 }
.part { stroke: #fff; stroke-width: 1.5 }
circle.hollow { fill: #fff; stroke: var(--soft); stroke-width: 1.5 }
line { stroke: var(--line) }
line.move { stroke: var(--mark); stroke-width: 2.5 }
line.whisker, line.zero { stroke: var(--ink); stroke-width: 1.3 }
text { font-size: .76rem; fill: var(--soft) }

.scroll { overflow-x: auto; margin-top: .3rem }
table { width: 100%; border-collapse: collapse; font-size: .9rem }
th, td { padding: .45rem .6rem; text-align: left; vertical-align: top; border-bottom: 1px solid var(--line) }
tr > :first-child { padding-left: 0 } tr > :last-child { padding-right: 0 }
thead th { font-weight: 600; vertical-align: bottom; overflow-wrap: normal }
tbody th { font-weight: 500; min-width: 10.5rem }
td.words { min-width: 6.5rem }
.facts { table-layout: fixed } .facts tr > :first-child { width: 26%; color: var(--soft); font-weight: 400 }
.figure { text-align: right; font-variant-numeric: tabular-nums; overflow-wrap: normal }
td.figure { white-space: nowrap } .figure small { white-space: normal } .figure small.brief { white-space: nowrap }
.plot { width: 24%; min-width: 7rem; padding-inline: 1rem } td.plot { padding-top: .7rem }
th.plot p { font-weight: 400; gap: 0; white-space: nowrap }

.count, .tag { padding: .05rem .5rem; border-radius: 1rem; background: #eceef3; font-size: .76rem; font-weight: 500; color: #434c5c; vertical-align: .08em }
.tag.grave { background: #fbe3e1; color: #a3221e }
.case { border-top: 1px solid var(--line); font-size: .9rem } .case:last-of-type { border-bottom: 1px solid var(--line) }
summary { cursor: pointer }
.case > summary { padding: .5rem 0 }
.case > summary b { margin-right: .3rem }
.why { color: var(--soft) }
.case > summary { padding-left: 1rem; text-indent: -1rem }
.rest > summary { padding: .5rem 0; font-size: .9rem; color: var(--blue) }
mark { padding-block: .05em; border-radius: 2px; background: #ffe69a; color: inherit; font-weight: 600 }
.case[open] { padding-bottom: .9rem }
.case > :not(summary) { margin-left: 1rem }
.pair { display: grid; grid-auto-flow: column; grid-auto-columns: minmax(0, 1fr); gap: 1rem; margin-top: .7rem }
pre { margin: .25rem 0 .4rem; padding: .6rem .75rem; border-radius: 6px; background: var(--wash); white-space: pre-wrap; font: inherit }
.evidence { margin-top: .7rem; font-size: .84rem } .evidence > summary { color: var(--blue) }
.evidence dl { display: grid; grid-template-columns: 4.5rem minmax(0, 1fr); gap: .25rem .5rem; margin-top: .4rem }
footer { margin-top: 3rem; padding-top: .8rem; border-top: 1px solid var(--line) }

@media screen and (max-width: 44rem) {
  body { padding: 1.5rem 1rem }
  .glance { grid-template-columns: minmax(0, 1fr) }
  .pair { grid-auto-flow: row }
  .verdict { padding: 1rem; gap: .7rem }
}
@page { margin: 15mm 14mm 17mm; @bottom-right { content: counter(page) ' / ' counter(pages); font: 8pt sans-serif; color: #586274 } }
@media print {
  html { font-size: 9.5pt }
  body { max-width: none; padding: 0 1px }
  nav, .evidence:not([open]) { display: none }
  .scroll { overflow: visible }
  summary { list-style: none }
  .case > summary { padding-block: .25rem }
  .case > :not(summary) { margin-left: 0 }
  .rest::details-content { content-visibility: visible }
  @supports selector(::details-content) { .rest > summary { display: none } }
  .plot { width: 17%; padding-inline: .6rem }
  h2 { margin-top: 2.2rem }
  h2, h3, h4, h3 + .lead, .case[open] > summary { break-after: avoid }
  tr, figure, summary, .verdict, .short, .case > .pair { break-inside: avoid }
}
`;
