import type { Phrase } from '../phrase.ts';

/** What to do about a failure. */
export const REMEDIES: Phrase[] = [
  // Models and engines
  [
    "Run `{command}`, set the provider's API key variable, or add a key in the app.",
    '请运行 `{command}`，设置服务商的 API 密钥变量，或在应用中添加密钥。',
  ],
  [
    'Run `zsw login PROVIDER`, set a key such as ANTHROPIC_API_KEY, or add a key or local server in the app.',
    '请运行 `zsw login PROVIDER`，设置 ANTHROPIC_API_KEY 等密钥，或在应用中添加密钥或本地服务。',
  ],
  ['Run `claude auth login`, or set ANTHROPIC_API_KEY.', '请运行 `claude auth login`，或设置 ANTHROPIC_API_KEY。'],
  ['Run `codex login`.', '请运行 `codex login`。'],
  [
    "Run `opencode auth login`, or set the provider's API key variable.",
    '请运行 `opencode auth login`，或设置服务商的 API 密钥变量。',
  ],
  [
    'Run `zcode login`, or add a key to its provider_config.json.',
    '请运行 `zcode login`，或在它的 provider_config.json 中添加密钥。',
  ],
  ['Set {variable} to a valid key.', '请把 {variable} 设为有效的密钥。'],
  ['Install Claude Code with `{command}`.', '请用 `{command}` 安装 Claude Code。'],
  ['Install it with `{command}`.', '请用 `{command}` 安装。'],
  [
    'Install ZCode, and set ZSW_ZCODE_CLI to the full path of its zcode.cjs or its executable.',
    '请安装 ZCode，并把 ZSW_ZCODE_CLI 设为它的 zcode.cjs 或可执行文件的完整路径。',
  ],
  ['If it is installed, set {setting} to its file.', '若已安装，请把 {setting} 设为它的文件路径。'],
  ['Correct or remove {setting}.', '请更正或删除 {setting}。'],
  ['Choose from {choices}.', '请从中选择：{choices}。'],
  [
    'Wait for the limit to reset, run fewer agents at once, or choose another model.',
    '请等待限额重置，减少同时运行的智能体，或换一个模型。',
  ],
  [
    'Check that the provider is reachable and try again, or choose another model.',
    '请确认能连上服务商后重试，或换一个模型。',
  ],
  [
    'Tell the agent to continue, ask for a shorter answer, or choose a model with a higher limit.',
    '请让智能体继续，要求更短的回答，或换一个上限更高的模型。',
  ],
  ['Tell it to continue, or raise maxTurns in its agent file.', '请让它继续，或在它的智能体文件中调高 maxTurns。'],
  [
    'The raw answers are in the output. Message the agent, loosen the schema, or use a stronger model.',
    '原始回答在“输出”中。请给智能体发消息，放宽 Schema，或换一个更强的模型。',
  ],
  ['Give a JSON Schema whose root has "type": "object".', '请提供根节点为 "type": "object" 的 JSON Schema。'],
  ['Try again. If it keeps happening, run `claude doctor`.', '请重试。若反复出现，请运行 `claude doctor`。'],
  [
    "Try again. If it keeps happening, check Codex's config.toml with `codex doctor`.",
    '请重试。若反复出现，请用 `codex doctor` 检查 Codex 的 config.toml。',
  ],
  [
    'Try again. If it keeps happening, check the extensions in your pi configuration.',
    '请重试。若反复出现，请检查 pi 配置中的扩展。',
  ],
  ['Check that its program runs by itself, then resume the agent.', '请确认它的程序能单独运行，再继续此智能体。'],
  ['Start a new agent.', '请启动一个新的智能体。'],
  // Runs and the host
  ['Resume it, or start again with a longer --timeout-ms.', '请继续此运行，或设置更长的时限后重新启动。'],
  ['Resume it: its work so far is kept.', '请继续此运行，已完成的工作都还在。'],
  ['Try again once it has begun to work.', '请等它开始工作后再试。'],
  ['Wait for it: `{command}`.', '请等它结束：`{command}`。'],
  ['Run `zsw list` to see the ids.', '运行 `zsw list` 可查看编号。'],
  ['Free some space, then try again.', '请腾出一些空间后重试。'],
  [
    'Make sure that it is a file, and that you may read and write both it and its folder.',
    '请确认它是文件，并且你对它及其所在的文件夹都有读写权限。',
  ],
  [
    'Restore it from a backup, or move its folder aside to start with an empty history.',
    '请从备份恢复，或移走它所在的文件夹，从空的历史开始。',
  ],
  ['Choose a directory that exists.', '请选择一个存在的目录。'],
  ['Name a new or empty folder.', '请指定一个新的或空的文件夹。'],
  ['Correct it and try again.', '请更正后重试。'],
  [
    'Correct the file. JSON allows no comments, and no comma after the last item.',
    '请更正该文件。JSON 不允许注释，最后一项之后也不能有逗号。',
  ],
  ['Name yours in config.json, as in {example}.', '请在 config.json 中指定你的编辑器，例如 {example}。'],
  ['It may have been removed, or be part of a patch that is not applied.', '它可能已被删除，或属于尚未应用的补丁。'],
  [
    'This is a fault in zsw. Please report it, with state/host.log from the data folder.',
    '这是 zsw 的缺陷。请报告此问题，并附上数据目录中的 state/host.log。',
  ],
  [
    'Run `zsw trust --show` there to see what it would run, then `zsw trust` to allow that.',
    '请先查看它要运行的内容，再信任此项目：可在“设置”中进行，或运行 `zsw trust`。',
  ],
  [
    'Run `{command}` to see them, then the same without --show to allow them.',
    '请在“资源库”中查看并信任它们，或运行 `{command}` 查看，再去掉 --show 以允许。',
  ],
  // Workflows
  ['Resume it to give it as long again.', '继续此运行，即可再给它同样长的时间。'],
  ['Retry it, or skip it.', '请重试或跳过它。'],
  [
    'Mend the script, and run it with --from to keep the work that has finished.',
    '请修改脚本后再次运行，并复用已完成的结果。',
  ],
  [
    'Mend the script and run it with --from, or resume the run if a command failed.',
    '请修改脚本后再次运行，并复用已完成的结果；若是命令失败，继续此运行即可。',
  ],
  ['The report has the details.', '详情见报告。'],
  ['See {file}. Mend the files, then: {command}', '请查看 {file}。修正文件后继续此运行：{command}'],
  ['Remove the cause, then: {command}', '请排除原因后继续此运行：{command}'],
  ['Change what you want changed. To be asked again: {command}', '请按需修改。继续此运行即可再次询问：{command}'],
  ['Then: {command}', '然后继续此运行：{command}'],
  // Patches
  [
    'Correct `setup` in .zsw/config.json, or what it reports, then try again.',
    '请更正 .zsw/config.json 中的 `setup`，或解决它报告的问题，然后重试。',
  ],
  ['Correct what git reports, then try again.', '请解决 git 报告的问题后重试。'],
  [
    "Give a branch, a tag or a commit. Fetch a remote's branch first, and name it as in origin/main.",
    '请填写分支、标签或提交。远程分支需先获取，并写成 origin/main 这样的形式。',
  ],
  [
    'Put that back, or see in {log} why it cannot be read. `zsw delete --force --id {id}` removes the work.',
    '请把它放回原处，或在 {log} 中查看无法读取的原因。`zsw delete --force --id {id}` 会删除这些工作。',
  ],
  ['Run `git init` there, or start without a worktree.', '请在该目录运行 `git init`，或不使用工作树启动。'],
  ['Switch to the branch that has it, or bring it back from the stash.', '请切换到包含它的分支，或从 stash 中恢复。'],
  ['Stop whatever keeps writing to it, or save it once more.', '请停止不断写入它的程序，或再保存一次。'],
  ['Undo or move those later changes first.', '请先撤销或移走之后的那些改动。'],
  ['Look at the changes again.', '请重新查看改动。'],
  ['Wait for it, or stop it.', '请等它结束，或停止它。'],
  ['Land the patches that still wait.', '请合入仍在等待的补丁。'],
  ['Start it again when ready.', '准备好后请重新开始。'],
  ['Use a name such as fix/retry-backoff.', '请使用 fix/retry-backoff 这样的名称。'],
  ['Choose another name.', '请换一个名称。'],
  [
    'Set `dev` in .zsw/config.json, or have the agent start a server and leave it running.',
    '请在 .zsw/config.json 中设置 `dev`，或让智能体启动服务器并保持运行。',
  ],
  [
    'Correct `dev` in .zsw/config.json, or what it reports, then try again.',
    '请修正 .zsw/config.json 中的 `dev` 或它报告的问题，然后重试。',
  ],
];
