import { posix } from 'node:path';
import { matcher } from '../config/globs.js';
import type { Rules } from '../config/rules.js';

const LOCKFILE =
  /\.(lock|lockb|lockfile)$|^(package-lock\.json|npm-shrinkwrap\.json|(pnpm|conda)-lock\.ya?ml|go(\.work)?\.sum|packages\.lock\.json|Package\.resolved|\.terraform\.lock\.hcl|pylock(\.[^.]+)?\.toml|cabal\.project\.freeze|Cartfile\.resolved|\.pnp\.(c?js|loader\.mjs))$/i;
const MINIFIED = /[.-]min\.([cm]?js|css)$/i;
const SOURCE_MAP = /\.([cm]?[jt]s|css)\.map$/i;

// Only names that a code generator chooses. A header that says "generated" could be written by anyone.
const GENERATED = [
  /.\.pb\.(go|gw\.go|validate\.go|cc?|h|swift|dart|ex)$/,
  /.\.(pb(enum|json|grpc|server)\.dart|pb(objc|rpc)\.[hm]|grpc\.swift)$/,
  /._(pb2(_grpc)?\.pyi?|pb\.([cm]?js|ts|d\.ts|rb))$/,
  /.\.((g|freezed)\.dart|([Dd]esigner|g|g\.i)\.(cs|vb))$/,
  /^zz_generated[._].*\.go$/,
];

const ALWAYS_VENDORED = /(^|\/)(node_modules|bower_components|site-packages|\.yarn\/(releases|plugins|cache|sdks))\//;
const ALWAYS_BUILT =
  /(^|\/)(__pycache__|\.next|\.nuxt|\.svelte-kit|\.gradle|target\/(debug|release|(test-)?classes|generated-sources)|(bin|obj)\/(Debug|Release))\//;
const VENDOR_FOLDER = /(^|\/)(vendor|third[_-]party|Pods)\//;
const DIST_FOLDER = /(^|\/)dist\//;
// Folders with these names hold build scripts as often as output, so only what compilers write counts.
const BUILT_IN_BUILD_FOLDER =
  /(^|\/)(_?build|out|coverage)\/(.*\.([cm]?js|css|html|d\.ts|class|o|info)$|(lib|classes|generated|intermediates|CMakeFiles)\/)/s;
// Below one of these folders, "build", "dist" and "vendor" are ordinary source folders.
const SOURCE_ROOT = /(^|\/)(src|source|lib|app|pkg|cmd|internal|scripts?|tools?|tests?|__tests__|spec)(\/|$)/;

function outsideSource(path: string, folder: RegExp): boolean {
  const found = folder.exec(path);
  return found !== null && !SOURCE_ROOT.test(path.slice(0, found.index));
}

function builtInReason(path: string): string | undefined {
  const name = posix.basename(path);
  if (LOCKFILE.test(name)) return 'lockfile';
  if (SOURCE_MAP.test(name)) return 'source map';
  if (MINIFIED.test(name)) return 'minified';
  if (GENERATED.some((pattern) => pattern.test(name))) return 'generated';
  if (ALWAYS_VENDORED.test(path) || outsideSource(path, VENDOR_FOLDER)) return 'vendored';
  const built =
    ALWAYS_BUILT.test(path) || outsideSource(path, DIST_FOLDER) || outsideSource(path, BUILT_IN_BUILD_FOLDER);
  return built ? 'build output' : undefined;
}

/** Returns the reason why a path is not sent to the model, if any. It uses only the path, so content cannot hide a file. */
export type Filter = (path: string) => string | undefined;

export function createFilter(rules: Pick<Rules, 'exclude' | 'include'>, generated: ReadonlySet<string>): Filter {
  const excluded = matcher(rules.exclude);
  const included = matcher(rules.include);
  return (path) => {
    if (excluded(path)) return 'matches exclude';
    if (included(path)) return undefined;
    return builtInReason(path) ?? (generated.has(path) ? 'marked linguist-generated on the base branch' : undefined);
  };
}
