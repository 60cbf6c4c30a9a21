import * as vscode from 'vscode';
import { oneLine } from '../../base/wording';
import type { SignIn } from '../../mcp/definition';
import { confirm, t } from '../messages';

/** Listing tools needs no access to repositories. */
const GITHUB_SCOPES = ['read:user'];

/** The editor's part in signing in to an MCP server. */
export function signInOf(secrets: vscode.SecretStorage): SignIn {
  return {
    load: async (key) => secrets.get(`oauth:${key}`),
    save: async (key, value) => secrets.store(`oauth:${key}`, value),
    redirectUrl: async (listener) => (await vscode.env.asExternalUri(vscode.Uri.parse(listener))).toString(true),
    // A Uri decodes the query and so corrupts it. The editor takes a string as it is (microsoft/vscode#85930).
    open: async (url) => vscode.env.openExternal(url as unknown as vscode.Uri),
    mayUseVariables(variables, host): Promise<boolean> {
      const names = oneLine(variables.join(', '));
      const detail = t('The values of {0} are sent to the sign-in service that this server names.', names);
      return confirm('Warning', t('Sign in to {0} with the configured OAuth client?', host), detail, t('Sign In'));
    },
    async gitHubToken(host): Promise<string> {
      // The editor asks the user before it shares an account with an extension.
      const detail = t("The token is sent only to {0}, to list the tools of GitHub's MCP server.", host);
      return (await vscode.authentication.getSession('github', GITHUB_SCOPES, { createIfNone: { detail } }))
        .accessToken;
    },
  };
}
