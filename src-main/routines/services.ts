import type { Call } from '../contract/methods.ts'
import type { PlanServices } from '../plans/services.ts'

export interface RoutineServices extends PlanServices {
  call: Call
}
