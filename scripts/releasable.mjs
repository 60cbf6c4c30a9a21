// The first step of a release: refuses a manifest that does not fit this repository and tag. Uses nothing but Node.
import fs from 'node:fs';

const { repository, version } = JSON.parse(fs.readFileSync('package.json', 'utf8'));
const { GITHUB_SERVER_URL, GITHUB_REPOSITORY, GITHUB_REF_NAME } = process.env;
const address = `git+${GITHUB_SERVER_URL}/${GITHUB_REPOSITORY}.git`;

function refuse(reason) {
  console.log(`::error file=package.json::${reason} See docs/contributing/releasing.md.`);
  process.exitCode = 1;
}

if (repository?.url !== address) refuse(`"repository.url" must be ${address}, and "publisher" must be yours.`);
if (GITHUB_REF_NAME !== `v${version}`) refuse(`The tag is ${GITHUB_REF_NAME}, but "version" is ${version}.`);
