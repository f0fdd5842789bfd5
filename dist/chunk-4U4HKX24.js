import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);
import{b as w,c as $,d as k,e as j,f as F,g as E,h as T,i as re,m as u,n as P,o as B,p as R,q as L,r as ie,s as se,t as O,u as C,v as oe,w as A,x as ae,y as le}from"./chunk-AEBATSJY.js";import{B as V,D as H,I as W,K as Y,Q,U as X,W as J,a as g,aa as Z,e as x,f as S,fa as N,g as b,i as I,ka as ee,ma as te,n as K,qa as ne}from"./chunk-ZXF2YQF7.js";import{unescape as ke}from"node:querystring";var je=/^((http-)?referer|x-title|user-agent|accept|content-type)$/i;function at(e,t){for(let s of Y(e["api-keys"]??""))t.addApiKey(s);let n=X.safeParse(Q(e));if(!n.success)throw new g(n.error.issues.map(J).join(" "));for(let s of Fe(n.data))t.add(s);for(let s of n.data.fallbacks?.flatMap(r=>r["api-keys"]??[])??[])t.addApiKey(s);return n.data}function Fe(e){let t=[e,...e.fallbacks??[]].flatMap(r=>{let i=Object.entries(r.headers??{}).filter(([l])=>!je.test(l)).flatMap(([,l])=>[l,l.replace(/^(Bearer|Basic) /i,
"")]),c=(r["base-url"]?[...new URL(r["base-url"].baseUrl).searchParams]:[]).filter(([l])=>l!=="api-version").map(([,l])=>l);return[...r["api-keys"]??[],...i,...c]}),n=e["pool-url"]??"",s=n&&new URL(n).password;return[...t,e["github-token"]??"",s&&n,s,ke(s)]}var _=class{value;next;constructor(t){this.value=t}},v=class{#e;#n;#t;constructor(){this.clear()}enqueue(t){let n=new _(t);this.#e?(this.#n.next=n,this.#n=n):(this.#e=n,this.#n=n),this.#t++}dequeue(){let t=this.#e;if(t)return this.#e=this.#e.next,this.#t--,this.#e||(this.#n=void 0),t.value}peek(){if(this.#e)return this.#e.value}clear(){this.#e=void 0,this.#n=void 0,this.#t=0}get size(){return this.#t}*[Symbol.iterator](){let t=this.#e;for(;t;)yield t.value,t=t.next}*drain(){for(;this.#e;)yield this.
dequeue()}};function Ee(e){let t=!1;if(typeof e=="object"&&({concurrency:e,rejectOnClear:t=!1}=e),ce(e),typeof t!="boolean")throw new TypeError("Expected `rejectOnClear` to be a boolean");let n=new v,s=0,r=()=>{s<e&&n.size>0&&(s++,n.dequeue().run())},i=()=>{s--,r()},o=async(d,m,a)=>{let p=(async()=>d(...a))();m(p);try{await p}catch{}i()},c=(d,m,a,p)=>{let f={reject:a};new Promise(h=>{f.run=h,n.enqueue(f)}).then(o.bind(void 0,d,m,p)),s<e&&r()},l=(d,...m)=>new Promise((a,p)=>{c(d,a,p,m)});return Object.defineProperties(
l,{activeCount:{get:()=>s},pendingCount:{get:()=>n.size},clearQueue:{value(){if(!t){n.clear();return}let d=AbortSignal.abort().reason;for(;n.size>0;)n.dequeue().reject(d)}},concurrency:{get:()=>e,set(d){ce(d),e=d,queueMicrotask(()=>{for(;s<e&&n.size>0;)r()})}},map:{async value(d,m){let a=[];try{Array.from(d,(p,f)=>{let h=l(m,p,f);return a.push(h),h})}catch(p){for(let f of a)f.catch(()=>{});throw p}return Promise.all(a)}}}),l}function ce(e){if(!((Number.isInteger(e)||e===Number.POSITIVE_INFINITY)&&e>0))throw new TypeError("Expected `concurrency` to be a number from 1 and up")}import{spawn as Te}from"node:child_process";var M=class extends g{},Le={GIT_TERMINAL_PROMPT:"0",GIT_OPTIONAL_LOCKS:"0",GIT_NO_REPLACE_OBJECTS:"1",GIT_DIFF_OPTS:"",GIT_FLUSH:"0"};function ht(e){let t=Number(process.env.GIT_CONFIG_COUNT??0),n=e.flatMap(([s,r],i)=>[[`GIT_CONFIG_KEY_${t+i}`,s],[`GIT_CONFIG_VALUE_${t+i}`,r]]);return{...Object.fromEntries(n),GIT_CONFIG_COUNT:String(t+e.length)}}function yt(e,t={}){let n={...process.env,...Le,...t};async function*s(i,o={}){let{input:c="",env:l,signal:d,maxBytes:m=Number.POSITIVE_INFINITY}=o,a=Te(
"git",i,{cwd:e,signal:d,env:{...n,...l}}),p=Oe(a,i[0],d);a.stdin.on("error",()=>{}).end(c);let f=0;try{for await(let D of a.stdout){if(f+=D.length,f>m)throw new g(`The diff is over ${W(m)}. Split the change, or exclude its largest files.`);yield D}let h=await p;if(h)throw h}finally{a.kill()}}return Object.assign(async(i,o)=>{let c=[];for await(let l of s(i,o))c.push(l);return Buffer.concat(c)},{stream:s})}function Oe(e,t="",n){let s="";return e.stderr.setEncoding("utf8").on("data",r=>{s=b(s+r,600)}),
new Promise(r=>{e.on("error",i=>{let o=n?.aborted?`Stopped during git ${t}: ${n.reason}.`:`git could not start (${i.message}). Install git 2.31 or later.`;e.stdout.destroy(new g(o)),r(new g(o))}),e.on("close",i=>{r(i===0?void 0:new M(`git ${t} failed: ${s.trim()||`exit code ${i}`}`))})})}function de({record:e,findings:t},n=[]){return{version:2,...e,findings:t.entries.map(({tracked:s})=>s),unposted:t.unposted.map(({tracked:s})=>s),earlierRuns:n}}var Ce=500;function kt(e,t,n){let{record:s,files:r,lookups:i,usage:o}=e,{entries:c,unposted:l,discarded:d}=e.findings,a=[...[...c,...l].filter(({tracked:p})=>p.state==="open").map(p=>Ne(p,n)),...d.map(Ae)].sort((p,f)=>Number(f.open)-Number(p.open)||H(p,f));return{version:1,diffpool:Z,createdAt:new Date().toISOString(),...t,status:s.status,base:s.base,head:s.head,counts:re(de(e)),files:r,findings:a,closed:c.flatMap(_e),lookups:i,...o,pullRequestCost:t.pullRequest===void 0?void 0:s.cost}}function Ne(e,t){
let{tracked:n,location:s,finding:r,check:i,url:o,isNew:c}=e;return{id:n.placement==="artifact"?void 0:n.id,fingerprint:n.id,url:o,path:n.path,startLine:s?.startLine??n.line,line:n.line,side:n.side,severity:n.severity,title:n.title,body:n.body,placement:Pe(e,t),code:ue(s?.code??[]),suggestion:r?.suggestion,check:pe(i)??Be(n),dismissedBefore:n.lesson,open:ne(n),earlier:!c}}function Pe({tracked:e,isNew:t},n){return e.placement==="inline"||e.placement==="artifact"?e.placement:n||!t?"summary":"artifa\
ct"}function pe(e){return e&&{result:e.result,reason:e.reason}}function Be({unverified:e,unsure:t}){return e?{result:"unverified",reason:"its check could not run"}:t===void 0?void 0:{result:"unsure",reason:t}}function Ae(e){let{path:t,startLine:n,line:s,side:r,severity:i,title:o,body:c,suggestion:l}=e;return{path:t,startLine:n,line:s,side:r,severity:i,title:o,body:c,placement:"discarded",code:ue(e.code),suggestion:l,check:pe(e.check),reason:e.discardedFor,open:!1,earlier:!1}}function _e({tracked:e,
url:t}){let{id:n,path:s,line:r,severity:i,title:o,state:c,fixedIn:l,dismissedBy:d,reason:m}=e;return c==="open"?[]:[{id:n,url:t,path:s,line:r,severity:i,title:o,state:c,fixedIn:l,dismissedBy:d,reason:m}]}function ue(e){return e.map(t=>b(t,Ce))}function me(e,t){let n=s=>`| ${s.map(r=>L(String(r))).join(" | ")} |`;return t.length>0&&[n(e),`|${" --- |".repeat(e.length)}`,...t.map(n)].join(`
`)}function fe(e){let t=T(e);return O(`#### ${se(e)}: ${R(e.title)}`,P(k(e)),e.code.length>0&&B(e.code.join(`
`)),ie(e.body),e.suggestion&&`Suggested:

${B(e.suggestion.code)}`,t&&`> ${R(t)}`,e.dismissedBefore&&oe("The earlier dismissal",e.dismissedBefore.url))}function ge(e,t=Number.POSITIVE_INFINITY){let n=e.findings.slice(0,t),s=n.filter(({placement:a})=>a==="discarded"),r=w(e,"failed"),i=w(e,"skipped"),o=Math.min(t,e.files.length),{lookups:c=[]}=e,l=c.slice(0,t).map(({by:a,item:p,note:f})=>`- ${a}: ${P(p)}${f?` (${R(f)})`:""}`),d=e.keys.map(a=>[a.label.replace("#","key "),a.requests,a.rateLimits,`${a.coolingSeconds} s`,a.state,a.reason??""]),
m=Object.entries(e.usage.byModel).map(([a,p])=>[a,p.requests,p.inputTokens,p.outputTokens,typeof p.cost=="number"?K(p.cost):"unknown"]);return`${O(`## ${R(e.name)}: ${j(e)}`,`Commit ${$(e.head)}, from merge base ${$(e.base)} \xB7 ${F(e)}`,...E(e).map(a=>`> ${R(a)}`),r.length>0&&`### Not reviewed

${A(r,o)}`,...n.filter(({placement:a})=>a!=="discarded").map(fe),e.findings.length>n.length&&`report.json has ${e.findings.length-n.length} more.`,ae(e),le(e,t),s.length>0&&C(`${I(s.length,"finding")} discarded`,O(...s.map(fe))),i.length>0&&C(`${I(i.length,"file")} skipped`,A(i,o)),c.length>0&&C(`The model asked for ${I(c.length,"thing")}`,l.join(`
`)),me(["Key","Requests","429s","Cooling","State","Reason"],d),me(["Model","Requests","Input tokens","Output tokens","Cost"],m))}
`}import{createHash as qe}from"node:crypto";var G=`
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
`,q=`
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
`;var y={height:7,gap:2},Me=["answered","rate-limited","failed","abandoned","cooling"];function Ge(e,t){let n=[],s=e.toSorted((r,i)=>+(i.kind==="cooling")-+(r.kind==="cooling")||r.start-i.start).map(r=>{let i=100*r.start/t,o=Math.max(.3,100*(r.end-r.start)/t-.15),c=`x="${i.toFixed(2)}%" width="${o.toFixed(2)}%"`,l=`<title>${r.kind}, ${((r.end-r.start)/1e3).toFixed(1)} s</title>`;if(r.kind==="cooling")return`<rect class="cooling" ${c} height="100%">${l}</rect>`;let d=n.findIndex(a=>a<=r.start),m=d<
0?n.length:d;return n[m]=r.end,`<rect class="${r.kind}" ${c} y="${y.gap+m*(y.height+y.gap)}" height="${y.height}">${l}</rect>`});return`<svg role="img" aria-label="Requests and cooldowns" height="${y.gap+Math.max(1,n.length)*(y.height+y.gap)}">${s.join("")}</svg>`}function he({keys:e,timeline:t}){let n=t.reduce((i,o)=>Math.max(i,o.end),1),s=Me.map(i=>`<span class="${i}">${i}</span>`).join(""),r=e.map(i=>{let o=[`${i.requests} requests`,`${i.rateLimits} rate limited`,`${i.coolingSeconds} s coolin\
g`,i.reason??[]].flat().join(" \xB7 "),c=t.filter(l=>l.key===i.label);return`<div><b>Key ${u(i.label)}</b> <span class="tag ${i.state}">${i.state}</span> <span class="muted">${u(o)}</span></div>${Ge(c,n)}`});return`<p class="legend muted">${s}<b>0 to ${(n/1e3).toFixed(1)} s</b></p>${r.join(`
`)}`}var ye=["failed","reviewed","unchanged","skipped"],ze=20,Ue={inline:"commented inline",summary:"in the summary",artifact:"not posted",discarded:"not posted"},z=e=>e.placement==="discarded"?"discarded":e.severity;function De(e,t){let n=e.code.map((r,i)=>`<span>${String(e.startLine+i).padStart(4)}  </span>${u(r)}`),s=T(e);return`<article class="${z(e)}" data-group="${z(e)}" data-file="${t.indexOf(e.path)}">
<h3><span class="tag">${e.severity}</span> ${u(e.title)}</h3>
<div class="muted">${u(`${k(e)} \xB7 ${Ue[e.placement]}`)}</div>
${n.length?`<pre>${n.join(`
`)}</pre>`:""}
<p class="body">${u(e.body).replace(/`([^`\n]+)`/g,"<code>$1</code>")}</p>
${e.suggestion?`<div class="muted">Suggested</div><pre>${u(e.suggestion.code)}</pre>`:""}
${s?`<p class="muted">${u(s)}</p>`:""}
${e.dismissedBefore?`<p><a href="${u(e.dismissedBefore.url)}">The earlier dismissal</a></p>`:""}
</article>`}function Ke(e){if(!e.findings.length)return"";let t=[...new Set(e.findings.map(({path:r})=>r))].sort(),n=[...V,"discarded"].map(r=>{let i=e.findings.filter(o=>z(o)===r).length;return`<label><input type="checkbox" name="${r}"${r==="discarded"?"":" checked"}> ${r} (${i})</label>`}),s=t.map((r,i)=>`<option value="${i}">${u(S(r))}</option>`);return`<h2>Findings</h2>
<form>${n.join("")}<select name="file" aria-label="File"><option value="">All files</option>${s.join("")}</select><span id="shown" class="muted"></span></form>
${e.findings.map(r=>De(r,t)).join(`
`)}`}function Ve({files:e}){let t=e.toSorted((r,i)=>ye.indexOf(r.status)-ye.indexOf(i.status)),n=t.map(({path:r,status:i,reason:o})=>`<tr><td><code>${u(S(r))}</code><td class="tag ${i}">${i}<td class="muted">${u(o??"")}`);return`<h2>Coverage</h2><details${e.length<=ze||t[0]?.status==="failed"?" open":""}><summary>Every changed file</summary><table>${n.join(`
`)}</table></details>`}function He({lookups:e=[]}){return e.length?`<details><summary>What the model asked for</summary><table>${e.map(({by:n,item:s,note:r=""})=>`<tr><td><code>${u(S(s))}</code><td>${n}<td class="muted">${u(r)}`).join(`
`)}</table></details>`:""}function be(e){let t=i=>`'sha256-${qe("sha256").update(i).digest("base64")}'`,n=e.repository?`${e.repository}#${e.pullRequest}`:e.name,s=e.earlierRuns.map((i,o)=>`<a href="${u(i)}">${o+1}</a>`).join(", "),r=e.status==="complete"&&e.findings.some(({id:i})=>i)?"":e.status;return`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${t(G)}; script-src ${t(q)}">
<title>${u(n)}: ${e.status}</title>
<style>${G}</style>
<h1 class="tag ${r}">${u(j(e))}</h1>
<p class="muted">${u(`${n} \xB7 ${$(e.base)}\u2026${$(e.head)} \xB7 ${F(e)}`)}</p>
${E(e).map(i=>`<p class="warning">${u(i)}</p>`).join("")}
${s&&`<p>More unposted findings are in the artifacts of these runs: ${s}.</p>`}
${Ke(e)}
${Ve(e)}
${He(e)}
${e.timeline.length?`<h2>Keys</h2>${he(e)}`:""}
<script>${q}</script>
</html>
`}var $e={high:"error",medium:"warning",low:"note"},Re=e=>({text:e.replace(/[[\]\\]/g,"\\$&")}),We=e=>e.split("/").map(encodeURIComponent).join("/");function we(e){let t=Object.entries($e).map(([r,i])=>({id:r,shortDescription:{text:`A defect of ${r} severity`},defaultConfiguration:{level:i}})),n=e.findings.filter(({open:r})=>r).map(({fingerprint:r,path:i,side:o,startLine:c,line:l,severity:d,title:m,body:a})=>({ruleId:d,level:$e[d],message:Re(`${m}${o==="LEFT"?` (removed line ${l})`:""}

${a}`),locations:[{physicalLocation:{artifactLocation:{uri:We(i)},region:o==="LEFT"?{startLine:1}:{startLine:c,endLine:l}}}],partialFingerprints:r&&{primaryLocationLineHash:`${r}:1`,"diffpool/v1":r}})),s=w(e,"failed").map(({path:r,reason:i})=>({level:"error",message:Re(`${r} was not reviewed: ${i}`)}));return{$schema:"https://json.schemastore.org/sarif-2.1.0.json",version:"2.1.0",runs:[{tool:{driver:{name:"diffpool",version:e.diffpool,rules:t}},automationDetails:{id:`${e.name}/`},invocations:[{executionSuccessful:e.
status==="complete"||e.status==="skipped",toolExecutionNotifications:s}],results:n}]}}var ve=e=>`${JSON.stringify(e,void 0,2)}
`,Yt={json:ve,md:e=>ge(e),html:be,sarif:e=>ve(we(e))};var Ye=300;function Qe(e){let t=e.map(({rule:n,value:s,layer:r})=>[n,r,b(x(Xe(s)),Ye)]);return[["Rule","From","Value"],...t]}function Zt(e){let[t,...n]=Qe(e).map(r=>`| ${r.map(L).join(" | ")} |`);return`<details><summary>Rules in effect</summary>

${[t,"| --- | --- | --- |",...n].join(`
`)}

</details>
`}function Xe(e){return Array.isArray(e)?e.map(t=>typeof t=="string"?t:`${t.paths.join(", ")}: ${t.instructions}`).join(", "):String(e)}function nn(e,t){return x(e.redact(t)).replaceAll("##[","## [").replace(/^::/,": :")}var Je=10;async function*xe(e){let t="",n,s=0;for await(let r of e)for(let i=0;i<r.length;)if(n)if(s<n.length){let o=r.copy(n,s,i);s+=o,i+=o}else yield n,n=void 0,i++;else{let o=r.indexOf(Je,i);if(t+=r.toString("latin1",i,o<0?void 0:o),o<0)break;n=Buffer.allocUnsafeSlow(Ze(t)),[t,s,i]=["",0,o+1]}}function U(e){return new g(`The object ${e} is missing from the repository. Fetch the full history and run again.`)}function Ze(e){let[t="",,n]=e.split(" ");if(n===void 0)throw U(t);return Number(n)}var et="diff-tree -r --raw -z -M -l3000 --ignore-submodules=none".split(" "),tt=48*1024*1024,Se=class{constructor(t,n,s){this.git=t;this.scratch=n;this.objects=s}git;scratch;objects;#e=new Map;#n=new Map;#t=new Map;#r=new Map;#i=0;tree(t){return N(this.#e,t,async()=>{let s=(await this.git(["ls-tree","-r","-z","--full-tree",t])).toString().split("\0").filter(r=>r.startsWith("100"));return new Map(s.map(r=>{let i=r.indexOf("	");return[r.slice(i+1),r.slice(12,i)]}))})}changes(t,n){return N(this.#n,
`${t} ${n}`,async()=>te(await this.git([...et,t,n])))}async sizes(t){let n=await this.availableSizes(t),s=t.find(r=>!n.has(r));if(s)throw U(s);return n}async availableSizes(t){let n=t.filter(r=>!this.#t.has(r)),s=n.length?await this.git(["cat-file","--batch-check","--buffer"],Ie(n)):"";for(let[,r="",i]of s.toString().matchAll(/^(\w+) blob (\d+)$/gm))this.#t.set(r,Number(i));return new Map(t.filter(r=>this.#t.has(r)).map(r=>[r,this.#t.get(r)]))}async*contents(t){let n=t.map(i=>this.#r.get(i)),s=t.
filter((i,o)=>!n[o]),r=xe(this.git.stream(["cat-file","--batch","--buffer"],Ie(s)));try{for(let i of n)yield i??(await r.next()).value}finally{await r.return(void 0)}}keep(t,n){this.#r.has(t)||this.#i+n.length>tt||(this.#r.set(t,n),this.#i+=n.length)}async blobs(t){let n=new Map,s=0;for await(let r of this.contents(t))n.set(t[s++],r);return n}async text(t,n){if(!(((await this.sizes([t])).get(t)??0)>n))return ee((await this.blobs([t])).get(t))}};function Ie(e){return{input:`${e.join(`
`)}
`}}export{at as a,Ee as b,M as c,ht as d,yt as e,Se as f,de as g,kt as h,Ne as i,G as j,ge as k,Yt as l,Qe as m,Zt as n,nn as o};
