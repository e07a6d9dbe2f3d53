import type { ProviderSource } from "@tfwalk/core/addresses/provider";

/** How to configure one provider so that it plans with no credentials and no network. */
export interface OfflineSettings {
  /** The written arguments that reach it. Any other could run a program, name a host or hold a secret. */
  readonly passes: readonly string[];
  /** The variables of the environment that reach it, because they stand in for those arguments. */
  readonly passesEnv?: RegExp;
  /** Arguments to add, given the URL of tfwalk's own loopback server. */
  readonly adds?: (loopback: string) => Readonly<Record<string, unknown>>;
  readonly addsEnv?: Readonly<Record<string, string>>;
  /** Arguments that a plan depends on. Where one is not written, one of its variables must be set. */
  readonly needs?: Readonly<Record<string, { readonly env: readonly string[]; readonly placeholder: string }>>;
  /** The data sources that only compute, each with the arguments of the provider that its result depends on. */
  readonly pure?: Readonly<Record<string, readonly string[]>>;
  /** Its block gives it scripts, and so its functions. */
  readonly runsScripts?: boolean;
  /** The user has let it download. */
  readonly isOnline?: boolean;
}

const MADE_UP = "tfwalk-offline";
const NO_ID = "00000000-0000-0000-0000-000000000000";
const REGION = ["region"];

const aws: OfflineSettings = {
  passes: ["region", "default_tags", "ignore_tags", "skip_region_validation"],
  passesEnv: /^(AWS_(DEFAULT_)?REGION|TF_AWS_(DEFAULT|IGNORE)_TAGS_.*)$/,
  adds: () => ({
    access_key: MADE_UP,
    secret_key: MADE_UP,
    skip_credentials_validation: true,
    skip_requesting_account_id: true,
    skip_metadata_api_check: true,
    max_retries: 1,
  }),
  addsEnv: { AWS_EC2_METADATA_DISABLED: "true" },
  needs: { region: { env: ["AWS_REGION", "AWS_DEFAULT_REGION"], placeholder: "us-east-1" } },
  pure: {
    aws_arn: [],
    aws_billing_service_account: REGION,
    aws_cloudfront_log_delivery_canonical_user_id: REGION,
    aws_cloudtrail_service_account: REGION,
    aws_cloudwatch_log_data_protection_policy_document: [],
    aws_default_tags: ["region", "default_tags", "ignore_tags"],
    aws_ecr_lifecycle_policy_document: [],
    aws_elastic_beanstalk_hosted_zone: REGION,
    aws_elb_hosted_zone_id: REGION,
    aws_elb_service_account: REGION,
    aws_iam_policy_document: [],
    aws_lb_hosted_zone_id: REGION,
    aws_networkmanager_core_network_policy_document: [],
    aws_partition: REGION,
    aws_region: REGION,
    aws_sagemaker_prebuilt_ecr_image: REGION,
    aws_service: REGION,
    aws_service_principal: REGION,
  },
};

const google: OfflineSettings = {
  passes: [
    "project",
    "region",
    "zone",
    "default_labels",
    "add_terraform_attribution_label",
    "terraform_attribution_label_addition_strategy",
    "deletion_policy",
  ],
  passesEnv: /^((GOOGLE(_CLOUD)?|GCLOUD|CLOUDSDK_(CORE|COMPUTE))_(PROJECT|REGION|ZONE))$/,
  adds: () => ({ access_token: MADE_UP }),
  needs: {
    project: {
      env: ["GOOGLE_PROJECT", "GOOGLE_CLOUD_PROJECT", "GCLOUD_PROJECT", "CLOUDSDK_CORE_PROJECT"],
      placeholder: MADE_UP,
    },
  },
  pure: { google_iam_policy: [] },
};

const azurerm: OfflineSettings = {
  passes: ["features", "subscription_id"],
  passesEnv: /^ARM_SUBSCRIPTION_ID$/,
  adds: (loopback) => ({
    tenant_id: NO_ID,
    use_cli: false,
    use_msi: true,
    msi_endpoint: `${loopback}/token`,
    resource_provider_registrations: "none",
  }),
  addsEnv: { ARM_PROVIDER_ENHANCED_VALIDATION: "false" },
  needs: { subscription_id: { env: ["ARM_SUBSCRIPTION_ID"], placeholder: NO_ID } },
};

const kubernetes: OfflineSettings = {
  passes: ["ignore_annotations", "ignore_labels"],
  // With no host it would try this machine's port 80, which no proxy guards.
  adds: () => ({ host: `https://${MADE_UP}.invalid` }),
};

const NONE: OfflineSettings = { passes: [] };

const BY_TYPE: ReadonlyMap<string, OfflineSettings> = new Map([
  ["aws", aws],
  ["azurerm", azurerm],
  ["google", google],
  ["google-beta", google],
  ["kubernetes", kubernetes],
  ["archive", NONE],
  ["cloudinit", { ...NONE, pure: { cloudinit_config: [] } }],
  ["local", { ...NONE, pure: { local_file: [], local_sensitive_file: [] } }],
  ["null", NONE],
  ["random", NONE],
  ["template", { ...NONE, pure: { template_cloudinit_config: [] } }],
  ["time", NONE],
  ["tls", { ...NONE, pure: { tls_public_key: [] } }],
]);

/** Undefined for a provider that is not known to be safe to configure. */
export function offlineSettings({ host, namespace, type }: ProviderSource): OfflineSettings | undefined {
  const isOfficial =
    /^registry\.(opentofu\.org|terraform\.io)$/.test(host) && ["hashicorp", "opentofu"].includes(namespace);
  return isOfficial ? BY_TYPE.get(type) : undefined;
}
