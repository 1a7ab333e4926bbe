import './leftovers';

// No test may reach a real provider or collector, whatever the developer's shell holds.
for (const name of Object.keys(process.env)) {
  if (
    /^(OPENAI|ANTHROPIC|GEMINI|GOOGLE|GCE|AWS|AZURE|OTEL|TEMPORAL|GITHUB|GITLAB|CI)_|^DOCKET_(HOME|DATABASE_URL|ORIGIN|GIT..B_TOKEN)$/.test(
      name,
    )
  )
    delete process.env[name];
}
process.env.OPENAI_BASE_URL = 'http://127.0.0.1:9/v1';
process.env.ANTHROPIC_BASE_URL = 'http://127.0.0.1:9';
process.env.GOOGLE_GEMINI_BASE_URL = 'http://127.0.0.1:9';
process.env.GOOGLE_VERTEX_BASE_URL = 'http://127.0.0.1:9';
process.env.AWS_ENDPOINT_URL = 'http://127.0.0.1:9';
process.env.AZURE_OPENAI_ENDPOINT = 'http://127.0.0.1:9';
// Nor may the clouds' SDKs read the developer's credentials, or ask a metadata service for some.
process.env.GOOGLE_APPLICATION_CREDENTIALS = '/dev/null';
process.env.METADATA_SERVER_DETECTION = 'none';
process.env.GCE_METADATA_HOST = '127.0.0.1:9';
process.env.AWS_CONFIG_FILE = '/dev/null';
process.env.AWS_SHARED_CREDENTIALS_FILE = '/dev/null';
process.env.AWS_EC2_METADATA_DISABLED = 'true';
process.env.AZURE_TOKEN_CREDENTIALS = 'EnvironmentCredential';
process.env.AZURE_AUTHORITY_HOST = 'https://127.0.0.1:9';
// Every command would spend a tenth of a second reading them, and no test leaves the machine.
delete process.env.NODE_EXTRA_CA_CERTS;
