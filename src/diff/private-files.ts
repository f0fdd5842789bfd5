// These files exist to hold secrets, often in forms that no credential rule recognises.
const PRIVATE_NAME =
  /^(\.env(rc|[._-].*)?|.*\.env|\.(npmrc|netrc|pypirc|pgpass|htpasswd|git-credentials|dockercfg|dev\.vars)|id_(rsa|dsa|ecdsa|ed25519)\w*|kubeconfig|(.*[._-])?(secrets?|credentials)([._-].*)?\.(json|ya?ml|toml|ini|properties|txt)|secrets?|credentials)$/i;
const PRIVATE_EXTENSION = /\.(pem|key|p8|p12|pfx|ppk|jks|keystore|tfvars|tfvars\.json|tfstate|tfstate\.backup)$/i;
const PRIVATE_FOLDER = /(^|\/)\.(ssh|aws|kube|gnupg)\//i;
const TEMPLATE = /[._-](example|sample|template|dist)(\.env)?$/i;

/** A private file's changed lines are reviewed like any others, but the rest of it is never read. */
export function isPrivate(path: string): boolean {
  const name = path.slice(path.lastIndexOf('/') + 1);
  if (TEMPLATE.test(name)) return false;
  return PRIVATE_NAME.test(name) || PRIVATE_EXTENSION.test(name) || PRIVATE_FOLDER.test(path);
}
