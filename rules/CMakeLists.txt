spvflow_layer(rules FOLDERS . core checks fixes engine USES blame)
