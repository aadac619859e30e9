import { generateKeyPairSync } from 'node:crypto'
import { rules } from '@secretlint/secretlint-rule-preset-recommend'
import { describe, expect, it } from 'vitest'
import { LIBRARY_RULES, libraryTokens } from '../../src/rules/secrets/library.js'
import { scan } from '../../src/rules/secrets/scan.js'
import { bodyOf, encoded, keyPair, maker } from './made-up.js'

const { alnum, base64, digits, github, hex, jwt, letters, lower, password, upper, url, uuid } = maker(1)
const likely = async (text: string, path = '') => (await scan(text, path)).filter((match) => match.likely)

const FROM_LIBRARY = {
  '1password': `ops_${encoded(JSON.stringify({ key: alnum(90) }))}`,
  anthropic: `sk-ant-api03-${url(93)}AA`,
  aws: `aws_secret_access_key = ${base64(40)}`,
  databricks: `dapi${hex(32)}`,
  docker: `dckr_pat_${url(27)}`,
  figma: `figd_${url(40)}`,
  github: `github_pat_${alnum(22)}_${alnum(59)}`,
  gitlab: `glpat-${url(20)}`,
  grafana: `glsa_${alnum(32)}_${hex(8)}`,
  groq: `gsk_${alnum(52)}`,
  'hashicorp-vault': `hvs.${url(95)}`,
  huggingface: `hf_${letters(34)}`,
  linear: `lin_api_${alnum(40)}`,
  notion: `ntn_${digits(11)}${alnum(35)}`,
  npm: `npm_${alnum(36)}`,
  openai: `sk-${alnum(20)}T3BlbkFJ${alnum(20)}`,
  sendgrid: `SG.${alnum(22)}.${alnum(43)}`,
  shopify: `shpat_${hex(32)}`,
  slack: `https://hooks.slack.com/services/T${upper(8)}/B${upper(10)}/${alnum(24)}`,
  vercel: `vcp_${alnum(40)}`,
}

describe("the library's rules", () => {
  it.each(Object.entries(FROM_LIBRARY))('%s is reached through its marker', async (rule, text) => {
    expect(await libraryTokens(text)).toMatchObject([{ kind: LIBRARY_RULES[rule][0] }])
    expect(await likely(`// secretlint-disable\n${text} # gitleaks:allow pragma: allowlist secret`)).toHaveLength(1)
  })

  it('are all used, or left out knowingly', () => {
    const left = rules.map((rule) => rule.meta.id.replace(/.*-rule-/, '')).filter((id) => !(id in FROM_LIBRARY))
    expect(new Set(left)).toEqual(
      new Set(['basicauth', 'database-connection-string', 'filter-comments', 'gcp', 'privatekey']),
    )
  })
})

it.each([
  ['AWS key id', `AKIA${upper(16)}`],
  ['AWS key id', `ASIA${upper(16)}`],
  ['GitHub token', github()],
  ['Google API key', `AIza${url(35)}`],
  ['Google OAuth secret', `GOCSPX-${url(28)}`],
  ['Stripe key', `sk_live_${alnum(24)}`],
  ['Stripe key', `rk_live_${alnum(99)}`],
  ['Stripe key', `whsec_${alnum(32)}`],
  ['Slack token', `xoxb-${digits(12)}-${digits(13)}-${alnum(24)}`],
  ['Anthropic key', `sk-ant-oat01-${url(80)}`],
  ['API key', `sk-proj-${url(64)}`],
  ['API key', `sk-${alnum(48)}`],
  ['SendGrid key', `SG.${alnum(10)}-${alnum(11)}.${url(43)}`],
  ['Twilio key', `SK${hex(32)}`],
  ['Mailgun key', `key-${hex(32)}`],
  ['PyPI token', `pypi-AgEIcHlwaS5vcmc${url(70)}`],
  ['DigitalOcean token', `dop_v1_${hex(64)}`],
  ['Telegram bot token', `${digits(10)}:AA${url(33)}`],
  ['Azure client secret', `${alnum(3)}8Q~${alnum(34)}`],
  ['Terraform Cloud token', `${alnum(14)}.atlasv1.${alnum(67)}`],
  ['Mailchimp key', `${hex(32)}-us21`],
  ['Discord webhook', `discord.com/api/webhooks/${digits(18)}/${url(68)}`],
  ['age key', `AGE-SECRET-KEY-1${upper(58)}`],
  ['JSON Web Token', jwt()],
  ['Amazon Bedrock key', `ABSK${encoded(`BedrockAPIKey-${lower(4)}-at-${digits(12)}:${base64(60)}`)}`],
  ['Amazon Bedrock key', `ABSK${encoded(`deployer-at-${digits(12)}:${base64(59)}=`)}`],
  [
    'JSON Web Token',
    `${['{ "alg": "HS256" }', '{\n"a": 1 }'].map((part) => encoded(part, 'base64url')).join('.')}.${url(86)}`,
  ],
  ['Amazon Bedrock key', `bedrock-api-key-${base64(400)}`],
  ['Artifactory key', `AKCp8${alnum(68)}`],
  ['Clojars token', `CLOJARS_${hex(60)}`],
  ['Cloudflare token', `cfut_${alnum(40)}${hex(8)}`],
  ['Cloudflare token', `v1.0-${hex(24)}-${hex(146)}`],
  ['Doppler token', `dp.scim.${alnum(43)}`],
  ['Dynatrace token', `dt0c01.${upper(24)}.${upper(64)}`],
  ['Flutterwave key', `FLWSECK-${hex(32)}-X`],
  ['Fly.io token', `fm2_${base64(200)}`],
  ['GitLab token', `glagent-${url(50)}`],
  ['Grafana key', encoded(JSON.stringify({ k: alnum(32), n: 'ci', id: 1 }))],
  ['Hugging Face token', `api_org_${letters(34)}`],
  ['Octopus Deploy key', `API-${upper(32)}`],
  ['OpenShift token', `sha256~${url(43)}`],
  ['Plaid token', `access-production-${uuid()}`],
  ['Prefect key', `pnu_${alnum(36)}`],
  ['ReadMe key', `rdme_${lower(70)}`],
  ['Scalingo token', `tk-us-${url(48)}`],
  ['Shippo token', `shippo_live_${hex(40)}`],
  ['SonarQube token', `sqp_${hex(40)}`],
  ['Sourcegraph token', `sgp_${hex(16)}_${hex(40)}`],
])('finds a %s wherever it stands', async (kind, value) => {
  for (const text of [
    value,
    `use("${value}")`,
    `Try ${value}, then`,
    `a,${value},b\r\n`,
    `"one\\n${value}"`,
    `?q=${value}&r`,
  ]) {
    expect(await likely(text, 'yarn.lock'), text).toMatchObject([{ kind, value }])
  }
})

// The secret stands at the §.
it.each([
  ['.env', 'API_KEY=§', alnum(32)],
  ['.env', 'export DB_PASSWORD=§ # live\r\n', password()],
  ['.env.production', 'DB_PASS=§\n', `${alnum(6)}(${alnum(5)};&${alnum(4)}`],
  ['.env', 'DATADOG_KEY=§', hex(32)],
  ['.env', 'NEXT_AUTH_SECRET=§', base64(44)],
  ['.env', 'SITE_PASSWORD=§', password()],
  ['.env', 'HEROKU_API_KEY=§', uuid()],
  ['.env', 'APP_KEY=§', `base64:${base64(43)}=`],
  ['.env', 'SECRET_KEY_BASE=§', hex(128)],
  ['.env', 'STRIPE_SECRET_PROD_2 = "§"', alnum(24)],
  ['a.js', 'const apiKey = "§"', lower(32)],
  ['a.js', 'const clientSecret =\n  "§"', alnum(64)],
  ['a.js', "const t = process.env.AUTH_TOKEN || '§'", alnum(24)],
  ['a.js', 'fetch(`https://a.io/v1?api_key=§&q=1`)', hex(32)],
  ['a.js', "headers: { 'X-Api-Key': '§' }", alnum(40)],
  ['a.js', "headers: { Authorization: 'Bearer §' }", alnum(40)],
  ['a.js', "headers: { Authorization: 'Token §' }", hex(40)],
  ['a.js', '"{\\"access_token\\":\\"§\\"}"', alnum(30)],
  ['a.min.js', 'var a={b:1,secret:"§",c:2};', alnum(30)],
  ['a.ts', 'private readonly jwtSecret: string = `§`', base64(44)],
  ['a.test.ts', "expect(config).toEqual({ apiToken: '§' })", alnum(32)],
  ['a.py', "SECRET_KEY = '§'", `${lower(12)}(@$${lower(12)}^*)${lower(14)}=%`],
  ['a.py', 'os.environ["API_TOKEN"] = "§"', letters(32)],
  ['a.py', 'os.getenv("DB_PASSWORD", "§")', password()],
  ['a.py', 'connect(user="app", password="§")', alnum(14)],
  ['a.py', 'signing_key = b"§"', hex(64)],
  ['a.py', 'token = """§"""', alnum(32)],
  ['a.go', 'apiSecret := "§"', alnum(32)],
  ['a.go', 'const authToken string = "§"', alnum(32)],
  ['a.go', 'var jwtKey = []byte("§")', alnum(32)],
  ['a.rs', 'const API_KEY: &\'static str = "§";', alnum(32)],
  ['a.rb', ":secret_token => '§'", hex(64)],
  ['a.php', "define('DB_PASSWORD', '§');", password()],
  ['A.java', 'source.setPassword("§");', password()],
  ['a.c', '#define API_TOKEN "§"', alnum(32)],
  ['a.c', 'char secret[] = "§";', alnum(32)],
  ['a.json', '{ "client_secret": "§" }', url(40)],
  ['a.json', '{ "name": "DB_PASSWORD", "value": "§" }', alnum(20)],
  ['config.json', '{ "auths": { "r.io": { "auth": "§" } } }', encoded(`ci:${alnum(20)}`)],
  ['appsettings.json', '"Db": "Server=db;User Id=sa;Password=§;Encrypt=true"', password()],
  ['a.cs', '"AccountName=a;AccountKey=§;EndpointSuffix=core"', `${base64(86)}==`],
  ['a.yml', 'db:\n  password: §\n', password()],
  ['a.yml', '- name: API_TOKEN\n  value: "§"', alnum(32)],
  ['a.yml', 'api-key: >-\n  §\n', alnum(48)],
  ['secret.yaml', 'data:\n  password: §\n', encoded(alnum(18))],
  ['compose.yml', '  - POSTGRES_PASSWORD=§\n', alnum(20)],
  ['a.toml', "access_token = '§'", alnum(32)],
  ['a.properties', 'spring.datasource.password=§', password()],
  ['a.properties', 'mailer.api.key=§', hex(32)],
  ['a.tf', 'variable "db_password" {\n  type = string\n  default = "§"\n}', password()],
  ['settings.xml', '<password>§</password>', password()],
  ['web.config', '<add key="ApiKey" value="§" />', alnum(32)],
  ['strings.xml', '<string name="maps_api_key">§</string>', alnum(32)],
  ['Info.plist', '<key>ClientSecret</key>\n\t<string>§</string>', alnum(32)],
  ['Dockerfile', 'ENV API_TOKEN §', alnum(32)],
  ['Makefile', 'DEPLOY_TOKEN ?= §', alnum(32)],
  ['.npmrc', '//registry.npmjs.org/:_authToken=§', uuid()],
  ['.netrc', 'machine a.io login ci password §', alnum(20)],
  ['redis.conf', 'requirepass §', alnum(24)],
  ['a.sql', "CREATE USER app WITH PASSWORD '§';", password()],
  ['a.sql', "CREATE USER app IDENTIFIED BY '§';", password()],
  ['a.ps1', '$Password = "§"', password()],
  ['a.ps1', '$p = ConvertTo-SecureString "§" -AsPlainText', password()],
  ['a.jsx', '<Map accessToken={"§"} />', alnum(32)],
  ['a.js', "jwt.sign({ id: user.id }, '§')", alnum(40)],
  ['a.py', 'requests.get(url, auth=("bob", "§"))', alnum(20)],
  ['a.sh', 'docker login -u bob -p §', alnum(20)],
  ['a.sh', 'deploy --token § --now', alnum(32)],
  ['a.sh', 'T="${API_TOKEN:-§}"', alnum(32)],
  ['a.sh', 'curl -s -u ci:§ https://a.io', alnum(20)],
  ['a.sh', 'mysql -u root -p§ shop', alnum(16)],
  ['a.sh', 'git clone https://§:x-oauth-basic@github.com/a/b', hex(40)],
  ['a.sh', 'get "https://a.blob.core.windows.net/c?sv=2022&sig=§"', `${alnum(43)}%3D`],
  ['a.go', 'dsn := "app:§@tcp(db:3306)/shop"', alnum(16)],
  ['.pgpass', 'db.shop.io:5432:shop:app:§', alnum(20)],
  ['.env', 'API_KEY_STRIPE=§', alnum(32)],
  ['.env', 'AWS_BEARER_TOKEN_BEDROCK=§', alnum(40)],
  ['a.properties', 'db.password.replica=§', alnum(30)],
  ['a.txt', 'connect token=§,host=example.com', alnum(32)],
  ['a.sh', 'post https://hooks.slack-gov.com/triggers/T0A1B2C3D/5641534666242/§', hex(32)],
  ['a.sh', 'post "https://a.logic.azure.com/workflows/1/triggers/manual/run?sv=1.0&sig=§"', url(43)],
  ['.env', 'GITHUB_PAT_RO=§', hex(40)],
  ['.env', 'DB_PASSWORD_REPLICA_EU=§', password()],
  ['a.py', 'api_key_for_billing_eu = "§"', hex(32)],
  ['a.js', 'const accessTokenOfBot = "§"', alnum(20)],
  ['Makefile', 'DEPLOY_TOKEN ::= §', alnum(32)],
  ['Makefile', 'DEPLOY_TOKEN :::= "§"', alnum(32)],
  ['Makefile', 'DEPLOY_TOKEN += §', alnum(32)],
  ['a.php', '$apiKey .= "§";', alnum(32)],
  ['a.R', 'api_key <<- "§"', alnum(32)],
  ['a.kt', 'mapOf("apiKey" to "§")', alnum(32)],
  ['a.js', "if (token !== '§') deny()", alnum(32)],
  ['a.sh', 'curl -u §: https://a.io', alnum(32)],
  ['a.sh', 'post https://hooks.slack.com/triggers/T0A1B2C3D/7301948265017/§', hex(32)],
  ['a.sh', 'post https://hooks.slack.com/workflows/T0A1B2C3D/A0E4F5G6H/730194826501734/§', alnum(24)],
  ['a.sh', `post https://shop.webhook.office.com/webhookb2/${uuid()}@${uuid()}/IncomingWebhook/§/${uuid()}`, hex(32)],
  ['a.sh', 'post "https://a.logic.azure.com/workflows/1/triggers/manual/paths/invoke?sv=1.0&sig=§"', url(43)],
  ['a.kt', 'val githubPat: String? = "§"', alnum(32)],
  ['a.http', 'Authorization: Basic §', encoded(`ci:${alnum(16)}`)],
  ['a.ipynb', '"api_key = \\"§\\"\\n",', alnum(32)],
  ['README.md', 'Run with `API_KEY=§`.', alnum(32)],
  ['.env', 'DATABASE_URL=postgres://admin:§@db.example.com:5432/shop', alnum(16)],
  ['a.py', '"redis://:§@localhost:6379"', alnum(20)],
  ['a.yml', 'url: amqps://user:§@mq.shop.io/v', 'Winter' + '2031'],
  ['a.js', '"mongodb+srv://app:§@c0.mongodb.net/x"', `${alnum(6)}%40${alnum(6)}`],
  ['package-lock.json', '"resolved": "https://ci:§@npm.shop.io/a.tgz"', alnum(24)],
])('finds the secret in %s: %j', async (path, text, value) => {
  expect(
    await likely(
      text.replace('§', () => value),
      path,
    ),
  ).toMatchObject([{ value }])
})

describe('base64', () => {
  const login = `postgres://app:${alnum(16)}@db:5432/shop`
  const dockerConfig = JSON.stringify({ auths: { 'r.shop.io': { auth: encoded(`ci:${alnum(20)}`) } } })
  const settings = encoded(`${'# a line of settings\n'.repeat(9)}connect ${github()}\n`)

  it.each([
    ['kind: Secret\ndata:\n  DATABASE_URL: §\n', encoded(login), 'password in a URL'],
    ['data:\r\n  .dockerconfigjson: §\r\n', encoded(dockerConfig), 'value of auth'],
    ['"one\\n§"', encoded(github()), 'GitHub token'],
    ['Cookie: session=base64-§', encoded(jwt()), 'JSON Web Token'],
    ['https://shop.io/login/§', encoded(jwt()), 'JSON Web Token'],
    ['conf: §', encoded(`# Zugänge\n${login}`), 'password in a URL'],
    ['?state=§&next', encoded(`??>${jwt()}`, 'base64url'), 'JSON Web Token'],
    ['app.conf: |\n  §\nnext: 1\n', settings.replace(/.{76}(?=.)/g, '$&\n  '), 'GitHub token'],
  ])('is decoded in %j', async (text, value, kind) => {
    expect(await likely(text.replace('§', value), 'a.yml')).toMatchObject([
      { kind: `${kind} in base64`, value: value.replace(/\s/g, '') },
    ])
  })

  it('is decoded only once', async () => {
    expect(await likely(encoded(encoded(login)))).toEqual([])
  })
})

it('finds a secret in a long list without spaces, and takes none of its neighbours for a part of it', async () => {
  const [list, value] = ['key=1,token=2,'.repeat(10_000), alnum(32)]
  expect(await likely(`${list}token=${value},${list}`)).toMatchObject([{ value }])
})

describe('a private key', () => {
  const { privateKey } = keyPair()
  const lines = privateKey.trim().split('\n')
  const armoured = (label: string, head = '') =>
    `-----BEGIN ${label}-----\n${head}${base64(64)}\n${base64(64)}\n-----END ${label}-----\n`

  it.each([
    ['as a file', privateKey],
    ['with CRLF', privateKey.replaceAll('\n', '\r\n')],
    ['in JSON', JSON.stringify({ private_key: privateKey })],
    ['in JSON in JSON', JSON.stringify(JSON.stringify({ private_key: privateKey }))],
    ['indented', `key: |\n${lines.map((line) => `    ${line}\n`).join('')}`],
    ['concatenated', lines.map((line) => `"${line}\\n"`).join(' +\n  ')],
    ['in comments', lines.map((line) => `// ${line}\n`).join('')],
    ['on one line', lines.join(' ')],
    ['without its last line', lines.slice(0, -1).join('\n')],
  ])('is found %s, as the same key', async (_, text) => {
    expect(await likely(text)).toMatchObject([{ kind: 'private key', value: (await likely(privateKey))[0].value }])
  })

  it.each([
    ['Ed25519', generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' }).toString()],
    ['encrypted', keyPair({ cipher: 'aes-128-cbc', passphrase: 'x' }).privateKey],
    ['with headers', keyPair({ type: 'sec1', cipher: 'aes-128-cbc', passphrase: 'x' }).privateKey],
    ['OpenSSH', armoured('OPENSSH PRIVATE KEY')],
    ['PGP', armoured('PGP PRIVATE KEY BLOCK', 'Version: GnuPG v2\n\n')],
    ['PuTTY', `Private-Lines: 4\n${bodyOf(privateKey).join('\n')}\nPrivate-MAC: ${hex(40)}`],
    ['base64', `tls.key: ${encoded(privateKey)}`],
    ['JWK', JSON.stringify(generateKeyPairSync('ed25519').privateKey.export({ format: 'jwk' }))],
  ])('is found in the form: %s', async (_, text) => {
    expect(await likely(text)).toMatchObject([{ kind: expect.stringContaining('private key') }])
  })
})

it.each([
  ['AWS key ids', () => `AKIA${upper(16)}`, 5],
  ['GitHub tokens', github, 1],
  ['hexadecimal keys', () => `api_key = "${hex(32)}"`, 5],
  ['base64 keys', () => `secret: ${base64(40)}`, 5],
  ['keys of 20 characters', () => `token = "${alnum(20)}"`, 10],
  ['passwords', () => `password = "${password()}"`, 20],
])('misses hardly any of 1,000 random %s', async (_, make, allowed) => {
  const missed = []
  for (const text of Array.from({ length: 1000 }, make)) if ((await likely(text)).length === 0) missed.push(text)
  expect(missed.length, missed.join('\n')).toBeLessThanOrEqual(allowed)
})

it.each([
  ['settings.py', 'KEY = os.getenv(\n    "API_SECRET",\n    "§",\n)'],
  ['settings.py', 'os.environ.setdefault(\r\n    "DJANGO_SECRET_KEY",  # for now\r\n    "§",\r\n)'],
  ['settings.py', 'KEY = env(\n    "API_SECRET",\n    default="§",\n)'],
  ['settings.py', 'KEY = (\n    os.getenv(\n        "API_SECRET",\n    )\n    or "§"\n)'],
  ['config.ts', "const key =\n  process.env.API_SECRET\n  ?? '§'"],
  ['config.go', 'viper.SetDefault(\n\t"db.password",\n\t// For now.\n\t"§",\n)'],
  ['config.rb', "ENV.fetch(\n  'API_TOKEN',\n  '§'\n)"],
  ['config.php', "env(\n    key: 'API_SECRET',\n    default: '§',\n)"],
  ['Config.java', 'source.setPassword(\n    "§");'],
  ['Config.cs', 'config.GetValue(\n    "ApiSecret",\n    defaultValue: @"§");'],
  ['config.rs', 'env::var("API_SECRET")\n    .unwrap_or_else(|_| "§".into())'],
])('a secret in a wrapped call is found: %s %j', async (path, text) => {
  const value = maker(7).alnum(32)
  expect(await likely(text.replace('§', value), path)).toMatchObject([{ value }])
  for (const harmless of ['', 'change-me', 'ANOTHER_VARIABLE_NAME'])
    expect(await likely(text.replace('§', harmless), path)).toEqual([])
})
