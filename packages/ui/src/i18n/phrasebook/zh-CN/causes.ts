import type { Phrase } from '../phrase.ts';

/** Why a run or an action failed. */
export const CAUSES: Phrase[] = [
  // Workflows, whose causes may quote an agent's
  [
    '{failed} of {total} agents failed. The first to fail was {name}: {+cause}',
    '{total} 个智能体中有 {failed} 个失败。最先失败的是 {name}：{+cause}',
  ],
  ['{failed} of {total} agents failed. {name}: {+cause}', '{total} 个智能体中有 {failed} 个失败。{name}：{+cause}'],
  ['An agent failed. {name}: {+cause}', '有智能体失败。{name}：{+cause}'],
  ['A branch threw, so the result is incomplete. {error}', '有一个分支抛出了异常，结果不完整。{error}'],
  ['{count} branches threw, so the result is incomplete. {error}', '有 {count} 个分支抛出了异常，结果不完整。{error}'],
  ['The workflow took longer than its limit of {ms} ms.', '工作流超过了 {ms} 毫秒的时限。'],
  [
    'The check of "{phase}", `{command}`, exited with {code}.{output}',
    '阶段“{phase}”的检查 `{command}` 以状态 {code} 退出。{output}',
  ],
  ['The {event} hook `{command}` exited with {code}.{output}', '{event} 钩子 `{command}` 以状态 {code} 退出。{output}'],
  ['You did not sign off "{phase}", so nothing that needs it has run.', '你没有批准“{phase}”，依赖它的步骤都未运行。'],
  ['There is no workflow named "{name}".', '没有名为“{name}”的工作流。'],
  ['There is no workflow file at {path}.', '{path} 处没有工作流文件。'],
  ['{workflow} needs the input {name}, which is missing or empty.', '{workflow} 需要输入 {name}，但它缺失或为空。'],
  [
    '{workflow} needs the inputs {names}, which are missing or empty.',
    '{workflow} 需要输入 {names}，但它们缺失或为空。',
  ],
  ['It was cancelled.', '它已被取消。'],
  // These two come before the causes that they may quote.
  ['git {command} failed in {directory}: {said}', 'git {command} 在 {directory} 中失败：{said}'],
  ['{name} failed: {+cause}', '{name} 失败：{+cause}'],
  // Models and engines
  ['{provider} refused the key or login with {said}', '{provider} 拒绝了密钥或登录：{said}'],
  ['{model} is over a rate or usage limit: {said}', '{model} 超出了速率或用量限制：{said}'],
  ['There is no key or login for {provider}.', '没有 {provider} 的密钥或登录。'],
  ['No model is set up.', '尚未设置模型。'],
  ['There is no model "{model}" to use.', '没有可用的模型“{model}”。'],
  ['It gave no answer.', '它没有给出回答。'],
  ['The answer was cut off at the output limit of {model}.', '回答达到 {model} 的输出上限，已被截断。'],
  [
    'The agent had not finished when it reached its limit of {count} model calls.',
    '智能体已达到 {count} 次模型调用的上限，但尚未完成。',
  ],
  [
    'The answer did not match the schema on try {count}, the last: {problem}.',
    '第 {count} 次（最后一次）回答仍不符合 Schema：{problem}。',
  ],
  ['The schema cannot be used: {cause}.', '无法使用此 Schema：{cause}。'],
  ['The turn took longer than its limit of {ms} ms.', '本轮超过了 {ms} 毫秒的时限。'],
  ['{engine} stopped unexpectedly ({how}).{said}', '{engine} 意外停止（{how}）。{said}'],
  ['{engine} exited with code {code}: {said}', '{engine} 以状态 {code} 退出：{said}'],
  ['{engine} exited with code {code}.', '{engine} 以状态 {code} 退出。'],
  ['{engine} was not found on PATH.', '{engine} 不在 PATH 中。'],
  ['There is no program at {path}.', '{path} 处没有程序。'],
  // Runs and the host
  ['The host stopped while this run was live.', '后台服务在此运行进行时停止了。'],
  ['The zsw host stopped.', 'zsw 后台服务已停止。'],
  ['{path} cannot be opened.', '无法打开 {path}。'],
  ['{path} is damaged.', '{path} 已损坏。'],
  ['The disk is full.', '磁盘已满。'],
  ['There is no run with the id "{id}".', '没有编号为“{id}”的运行。'],
  ['There is no directory at {path}.', '目录 {path} 不存在。'],
  ['There is no file or folder at {path}.', '文件或文件夹 {path} 不存在。'],
  ['{path} is not valid JSON: {error}.', '{path} 不是有效的 JSON：{error}。'],
  ['{path} exists and is not an empty folder.', '{path} 已存在，且不是空文件夹。'],
  ['{id} is still working.', '{id} 仍在工作。'],
  ['{id} has no conversation yet.', '{id} 还没有对话。'],
  ['No editor was found on PATH.', '在 PATH 中没有找到编辑器。'],
  ['The editor {name} is not on PATH.', '编辑器 {name} 不在 PATH 中。'],
  // Trust
  ['{+what} comes from {project}, which you have not trusted.', '{+what}来自 {project}，而你尚未信任该项目。'],
  [
    '{+what} comes from {project}, which has changed since you trusted it: {paths}.',
    '{+what}来自 {project}，该项目自你信任以来已有改动：{paths}。',
  ],
  [
    'The package {name} in {folder} has hooks, plugins or checks that you have not trusted.',
    '{folder} 中的工作流包 {name} 含有你尚未信任的钩子、插件或检查。',
  ],
  ['The set-up command', '准备命令'],
  ['The check command', '检查命令'],
  ['The dev command', '开发命令'],
  // Previews
  ['{id} has opened no port, and its project has no dev command.', '{id} 没有打开任何端口，其项目也没有开发命令。'],
  [
    'The dev command opened no port in {minutes} minutes.{output}',
    '开发命令在 {minutes} 分钟内没有打开任何端口。{output}',
  ],
  // Patches
  ['{+what} `{command}` exited with {code}.{output}', '{+what} `{command}` 以状态 {code} 退出。{output}'],
  [
    '{directory} is not in a git repository, and a worktree needs one.',
    '{directory} 不在 git 仓库中，而工作树需要仓库。',
  ],
  ['"{ref}" names no commit in {directory}.', '“{ref}”不是 {directory} 中的提交。'],
  [
    'The work of {id} is in {directory}, which needs the repository at {path}.',
    '{id} 的工作在 {directory} 中，它需要位于 {path} 的仓库。',
  ],
  ['{id} changed no files.', '{id} 没有改动任何文件。'],
  [
    '{id} cannot be taken out without losing later changes to {paths}, so nothing was written.',
    '撤销 {id} 会丢失之后对 {paths} 的改动，因此没有写入任何内容。',
  ],
  [
    '{id} is not in the files as they are now, so nothing was written.',
    '当前文件中没有 {id} 的改动，因此没有写入任何内容。',
  ],
  [
    '{path} was not as expected in any of {count} tries, so nothing was written.',
    '尝试了 {count} 次，{path} 的内容都与预期不符，因此没有写入任何内容。',
  ],
  ['{id} has changed since you looked at it.', '你查看之后，{id} 又有改动。'],
  [
    '{id} has changed since you accepted it, so nothing was written.',
    '你接受之后，{id} 又有改动，因此没有写入任何内容。',
  ],
  ['{id} has been picked already.', '已经选用了 {id}。'],
  ['A landing is under way for {path}.', '{path} 正在进行合入。'],
  ['The host stopped during this landing.', '后台服务在这次合入期间停止了。'],
  ['It was stopped, and nothing was written.', '它已被停止，没有写入任何内容。'],
  ['"{name}" is not a valid branch name.', '“{name}”不是有效的分支名。'],
  ['There is already a branch named {name}.', '已有名为 {name} 的分支。'],
];
