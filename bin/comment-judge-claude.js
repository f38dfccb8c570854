#!/usr/bin/env node
import { launch } from "./launch.js";

launch(["hook", "claude", ...process.argv.slice(2)]);
