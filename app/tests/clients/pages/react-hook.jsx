// StrictMode registers the tool, aborts it and registers it again, all in one task.

import { StrictMode, useEffect, useState } from "react";
import { createRoot } from "react-dom/client";
import { useWebMCP } from "usewebmcp";

let mounts = 0;

function Counter() {
  const [count, setCount] = useState(10);
  useEffect(() => void mounts++, []);
  useWebMCP({
    name: "increment",
    description: "Adds to the counter",
    inputSchema: { type: "object", properties: { by: { type: "integer" } }, required: ["by"] },
    execute({ by }) {
      setCount(count + by);
      return { count: count + by, mounts };
    },
  });
  return <output>{count}</output>;
}

createRoot(document.querySelector("main")).render(
  <StrictMode>
    <Counter />
  </StrictMode>,
);
