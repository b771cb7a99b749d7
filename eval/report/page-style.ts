export const PAGE_STYLE = `
:root {
  color-scheme: light dark;
  --page: light-dark(#f6f6f3, #15171a); --card: light-dark(#fff, #1e2125); --line: light-dark(#e2e2dc, #33373d);
  --text: light-dark(#1c1e21, #e8e9eb); --quiet: light-dark(#5f646b, #a2a7ae);
  --control: light-dark(#737981, #949aa3); --memory: light-dark(#0b7563, #46c2a8); --miss: light-dark(#b4451f, #f0916b);
}
* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--text); font: 16px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
main { max-width: 62rem; margin: auto; padding: 2.5rem 1rem; display: grid; gap: 1rem; grid-template-columns: minmax(0, 1fr); }
h1 { margin: .2rem 0; font-size: 2.1rem; line-height: 1.2; letter-spacing: -.02em; }
h2 { margin: 0 0 .8rem; font-size: 1.05rem; }
p { margin: 0; }
header { margin-bottom: .6rem; }
section { padding: 1.3rem; background: var(--card); border: 1px solid var(--line); border-radius: .7rem; }
.columns { display: grid; gap: 1rem; grid-template-columns: repeat(auto-fit, minmax(min(100%, 22rem), 1fr)); }
.quiet, th { color: var(--quiet); font-size: .88rem; font-weight: 400; }
.note { margin-top: .8rem; }
.warning { margin-top: .5rem; color: var(--miss); font-weight: 600; }
.control { --ink: var(--control); } .memory, .right { --ink: var(--memory); } .miss, .wrong { --ink: var(--miss); } .error { --ink: var(--control); }
.arm { margin-bottom: 1rem; }
.arm p { display: flex; flex-wrap: wrap; gap: 0 .7rem; align-items: baseline; }
.arm b { color: var(--ink); font-size: 1.9rem; }
.arm .quiet { margin-left: auto; }
.track { position: relative; height: 1.3rem; background: var(--page); border-radius: .25rem; }
.bar { height: 100%; background: var(--ink); border-radius: .25rem; }
.interval { position: absolute; top: 25%; height: 50%; border-inline: 2px solid var(--text);
  background: linear-gradient(var(--text), var(--text)) center / 100% 2px no-repeat; }
.stage { display: grid; grid-template-columns: 11rem 1fr 2.2rem; gap: .6rem; align-items: center; margin: .35rem 0; }
.stage :last-child { text-align: right; font-variant-numeric: tabular-nums; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .45rem .6rem .45rem 0; border-bottom: 1px solid var(--line); text-align: left; vertical-align: top; }
tbody tr:last-child td { border: 0; }
.figures :is(th, td):not(:first-child) { text-align: right; padding: .45rem 0 .45rem .6rem; }
.answers { table-layout: fixed; font-size: .93rem; } .answers th:first-child { width: 40%; } .answers th:last-child { width: 38%; }
.answer { white-space: pre-wrap; unicode-bidi: isolate; } .answer b { color: var(--ink); }
article { margin: .4rem 0 1rem; padding-left: .9rem; border-left: 3px solid var(--line); display: grid; gap: .3rem; }
pre { margin: 0; padding: .7rem; background: var(--page); border-radius: .4rem; font-size: .8rem; white-space: pre-wrap; }
summary { padding: .5rem 0; cursor: pointer; font-weight: 600; }
ul { margin: 0; padding-left: 1.2rem; } li + li { margin-top: .4rem; }
@media (max-width: 40rem) { .answers thead { display: none; } .answers :is(tr, td) { display: block; }
  .answers td { border: 0; padding: .2rem 0; } .answers tr { padding: .5rem 0; border-bottom: 1px solid var(--line); }
  .answers td[data-arm]::before { content: attr(data-arm); color: var(--quiet); font-size: .88rem; } }
`;
