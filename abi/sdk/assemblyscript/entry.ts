// asconfig.json lists this, so that the stand-ins are there also for a bot that imports nothing of the SDK.

import "./builtins";
