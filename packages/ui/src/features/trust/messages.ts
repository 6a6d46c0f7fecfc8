import { defineMessages } from '../../i18n/define.ts';

export const t = defineMessages('trust', {
  en: {
    trust: 'Trust',
    reviewTrust: 'Review trust',
    'trust-trusted': "Trusted: this project's own commands, Node scripts and engine settings may run.",
    'trust-untrusted': "Not trusted: none of this project's own commands, Node scripts or engine settings run.",
    'trust-changed':
      'Its commands, scripts or engine settings have changed since you trusted it. Read them, then trust it again.',
    'allows-setup': 'Set-up command',
    'allows-check': 'Check command',
    'allows-artifactRoot': 'Run folders outside it',
    'allows-engine-settings': 'Engine settings',
    'allows-scripts': 'Node scripts',
    'allows-grant': 'Always allowed',
    trustProject: 'Trust this project',
    revoke: 'Take back trust and permissions',
  },
  'zh-CN': {
    trust: '信任',
    reviewTrust: '查看信任设置',
    'trust-trusted': '已信任：此项目自带的命令、Node 脚本和引擎设置可以运行。',
    'trust-untrusted': '未信任：此项目自带的命令、Node 脚本和引擎设置都不会运行。',
    'trust-changed': '自你信任以来，它的命令、脚本或引擎设置已有改动。请阅读后重新信任。',
    'allows-setup': '准备命令',
    'allows-check': '检查命令',
    'allows-artifactRoot': '项目之外的运行文件夹',
    'allows-engine-settings': '引擎设置',
    'allows-scripts': 'Node 脚本',
    'allows-grant': '始终允许',
    trustProject: '信任此项目',
    revoke: '撤回信任和授权',
  },
});
