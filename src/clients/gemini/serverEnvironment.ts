import type { Environment } from '../../files/environment';
import type { Settings } from './settings';

const SECRET_NAME =
  /TOKEN|SECRET|PASSW(OR)?D|KEY|AUTH|CRED(ENTIAL|S)|PRIVATE|CERT|^((AZURE_)?CLIENT_ID|AZURE_TENANT_ID|DB_URI|DATABASE_URL|CONNECTION_STRING|AWS_DEFAULT_REGION|SLACK_WEBHOOK_URL|TWILIO_ACCOUNT_SID|GOOGLE_CLOUD_(PROJECT|ACCOUNT)|FIREBASE_PROJECT_ID)$/i;
const SECRET_VALUE =
  /-----BEGIN |:\/\/[^\s:/]+:[^\s@]+@|\b(gh[oprsu]_|github_pat_|AIzaSy|AKIA|eyJ|[rs]k_(live|test)_)\w{10}/i;
const LOADS_CODE =
  /^(NODE_(OPTIONS|CLI_FLAGS|PATH)|_FORCE_NODE_OPTIONS|ELECTRON_RUN_AS_NODE|PYTHON(PATH|STARTUP)|RUBY(OPT|LIB)|PERL5(OPT|LIB|DB)|(DY)?LD_\w+|(BASH_)?ENV|JAVA_TOOL_OPTIONS|_JAVA_OPTIONS|CLASSPATH|DOTNET_STARTUP_HOOKS|CORECLR_\w+)$/i;

/** A server inherits the environment without what looks like a secret. */
export function inheritedEnvironment(env: Environment, settings: Settings): Environment {
  const listed = (list: string): string[] =>
    settings.texts('security', 'environmentVariableRedaction', list).map((name) => name.toUpperCase());
  const [allowed, blocked] = [listed('allowed'), listed('blocked')];
  const kept = Object.entries(env).filter(([name, value = '']) => {
    if (name.startsWith('GEMINI_CLI_')) return true;
    if (SECRET_VALUE.test(value)) return false;
    if (name.startsWith('GIT_CONFIG_') || allowed.includes(name.toUpperCase())) return true;
    return !blocked.includes(name.toUpperCase()) && !SECRET_NAME.test(name);
  });
  return { ...Object.fromEntries(kept), GEMINI_CLI: '1' };
}

/** Gemini CLI drops the entries of `env` that would make a program load other code. */
export function permittedEnvironment(env: Readonly<Record<string, string>>): Record<string, string> {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !LOADS_CODE.test(name)));
}
