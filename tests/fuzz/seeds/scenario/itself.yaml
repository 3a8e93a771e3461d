include: scenario/itself.yaml
