// The style and the script of report.html. Neither contains any text from a report.

export const STYLE = `
:root { color-scheme: light dark; --page: #fff; --card: #f6f8fa; --text: #1f2328; --muted: #59636e; --line: #d1d9e0;
  --high: #cf222e; --medium: #9a6700; --low: #0969da; --good: #1a7f37; --cool: #54aeff; }
@media (prefers-color-scheme: dark) { :root { --page: #0d1117; --card: #151b23; --text: #f0f6fc; --muted: #9198a1;
  --line: #3d444d; --high: #ff7b72; --medium: #d29922; --low: #58a6ff; --good: #3fb950; --cool: #1f6feb; } }
* { box-sizing: border-box; }
body { margin: 0 auto; padding: 2rem 1.25rem; max-width: 60rem; background: var(--page); color: var(--text);
  font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { font-size: 1.45rem; margin: 0; } h2 { font-size: 1.1rem; margin: 2rem 0 .75rem; } h3 { font-size: 1rem; margin: 0; }
p { margin: .5rem 0; } a { color: var(--low); } .muted { color: var(--muted); } [hidden] { display: none !important; }
code, pre { font: 13px/1.5 ui-monospace, Menlo, Consolas, monospace; }
pre { margin: .5rem 0; padding: .5rem .75rem; background: var(--card); border-radius: 6px; overflow-x: auto; }
pre span { color: var(--muted); user-select: none; } .body { white-space: pre-wrap; }
.high, .failed, .evicted, .unavailable { --tone: var(--high); } .medium, .rate-limited, .partial { --tone: var(--medium); }
.low, .unchanged { --tone: var(--low); } .reviewed, .answered, .ready, .complete { --tone: var(--good); }
.cooling { --tone: var(--cool); } .skipped, .abandoned, .discarded { --tone: var(--muted); }
.tag { color: var(--tone); font-weight: 600; } .warning { padding-left: .75rem; border-left: 3px solid var(--medium); }
article { margin: .75rem 0; padding: .75rem 1rem; border: 1px solid var(--line); border-left: 4px solid var(--tone); border-radius: 6px; }
form, .legend { display: flex; flex-wrap: wrap; gap: .5rem 1rem; align-items: center; } select { max-width: 100%; font: inherit; }
table { width: 100%; border-collapse: collapse; } th, td { padding: .3rem .75rem .3rem 0; text-align: left; border-bottom: 1px solid var(--line); }
th, td.tag { white-space: nowrap; } summary { cursor: pointer; }
svg { display: block; width: 100%; margin: .25rem 0 .75rem; background: var(--card); } rect { fill: var(--tone); } rect.cooling { opacity: .35; }
.legend span::before { content: ''; display: inline-block; width: .7em; height: .7em; margin-right: .35em; background: var(--tone); }
`;

export const SCRIPT = `
const form = document.querySelector('form');
const apply = () => {
  const articles = [...document.querySelectorAll('article')];
  const file = form.elements.file.value;
  for (const article of articles) {
    article.hidden = !form.elements[article.dataset.group].checked || (file !== '' && article.dataset.file !== file);
  }
  document.querySelector('#shown').textContent = articles.filter((article) => !article.hidden).length + ' of ' + articles.length + ' shown';
};
if (form) { form.addEventListener('change', apply); apply(); }
`;
