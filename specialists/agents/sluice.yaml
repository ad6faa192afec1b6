id: sluice
name: Sluice's own agent
command: sluice
args: [acp]
install: 'It needs a model. Choose one under Settings, Agents, or with: sluice agent model set'
sign_in: 'Give it a key that works, under Settings, Agents, or with: sluice agent model set'
state: [~/.local/state/sluice-agent, $XDG_STATE_HOME/sluice-agent]
model_args: [--model, '{model}']
